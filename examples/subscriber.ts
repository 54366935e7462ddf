// Prints each sensor's estimate as it is published. Given a recording it needs no ROS; given none, it runs live.
import { estimatesOf, launch, openRos } from 'rigcal';

const [bag] = process.argv.slice(2);
const run = bag
  ? launch('replay.launch.yaml', { bag })
  : launch('live.launch.yaml', {}, { transport: await openRos() });

estimatesOf(run).subscribe(({ frame, verdict, T_reference_sensor: { translation } }) =>
  console.log(`${frame}: ${verdict}, at ${translation.map((metres) => metres.toFixed(4)).join(' ')} m`),
);
run.health.subscribe(({ subject, level, message }) => subject === 'alarm' && level !== 'ok' && console.log(message));
await run.finished;
