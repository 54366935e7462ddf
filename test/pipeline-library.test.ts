import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from '@jest/globals';
import { smallRig, writeBag } from '@rigcal/sim';
import { createWorkspace, ROOT } from './testing/workspace';

const { path, node, write } = createWorkspace();

const PROGRAM = `
import { InputError, replay, topics } from 'rigcal';

const run = replay({ bag: 'rig.mcap', backend: 'cpu', reference: 'lidar_top', include: ['/lidar*'] });
let heard: number | undefined;
run.subscribe(topics.pose.of('lidar_side')).subscribe(({ pose }) => (heard = pose.pose.position.x));
const { sensors } = await run.result;
// @ts-expect-error The result is typed, and has no such field.
void sensors[0].nothing;

const refusal = await replay({ bag: 'gone.mcap' }).result.catch((error: unknown) => error instanceof InputError);
console.log(JSON.stringify({ heard, saved: sensors[0].T_reference_sensor.translation[0], refusal }));
`;

beforeAll(async () => {
  // The package as npm would lay it out under a project of its own.
  const installed = path('node_modules', 'rigcal');
  mkdirSync(installed, { recursive: true });
  execFileSync(process.execPath, ['tools/build-types.js', path('dist')], { cwd: ROOT });
  renameSync(path('dist'), join(installed, 'dist'));
  for (const name of ['package.json', 'launch', 'config'])
    cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  write('package.json', '{ "type": "module" }');
  await writeBag({ ...smallRig(), duration: 3 }, path('rig.mcap'));
});

it('lets a TypeScript program replay a bag and subscribe to the calibration, in silence', () => {
  write('main.ts', PROGRAM);
  write(
    'tsconfig.json',
    '{ "compilerOptions": { "strict": true, "module": "nodenext", "types": [] }, "files": ["main.ts"] }',
  );
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'))).toMatchObject({ status: 0, stdout: '' });
  const { stdout, stderr } = node('main.js');
  expect(stderr).toBe('');
  const { heard, saved, refusal } = JSON.parse(stdout);
  expect(heard).toBeCloseTo(0.12, 1);
  expect({ saved, refusal }).toEqual({ saved: heard, refusal: true });
});

it('lets a program keep the clouds that the player publishes', () => {
  write(
    'keep.js',
    `import { replay } from 'rigcal';
    const [run, kept] = [replay({ bag: 'rig.mcap', backend: 'cpu' }), []];
    run.subscribeAll('sensor_msgs/msg/PointCloud2', (topic) => topic.startsWith('/lidar')).subscribe(({ message }) => kept.push(message));
    await run.result;
    console.log(JSON.stringify(kept.map(({ data, row_step, height }) => data.length === row_step * height)));`,
  );
  const whole = JSON.parse(node('keep.js').stdout);
  expect(whole.length).toBeGreaterThan(50);
  expect(whole).not.toContain(false);
});
