// One step of the speed benchmark, in a process of its own: `WORKLOAD FOLDER prepare SOURCE` or `WORKLOAD FOLDER run BACKEND`.
import { openCompute, type BackendChoice } from '@rigcal/compute';
import type { Measurement } from './speed/measurement';
import { SPEED_WORKLOADS } from './speed/workloads';

const [name, folder, step, argument] = process.argv.slice(2);
const workload = SPEED_WORKLOADS[name];

if (step === 'prepare') await workload.prepare(folder, JSON.parse(argument));
else if ('load' in workload) {
  const [makePass, opened] = await Promise.all([workload.load(folder), openCompute(argument as BackendChoice)]);
  using compute = opened;
  const made = [];
  while (made.length < workload.passes) made.push(await makePass(compute));
  const measurement: Measurement = {
    passes: made.map(({ milliseconds }) => milliseconds.map((value) => Number(value.toFixed(2)))),
    answer: made[0].answer,
    adapter: compute.adapter,
    kernel_hashes: compute.kernelHashes,
    counters: made[0].counters ?? compute.counters,
  };
  console.log(JSON.stringify(measurement));
}
