import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { player, solver } from '../testing/files';
import { reconfigure } from './configure';
import { readRosArguments } from './ros-arguments';

const folder = mkdtempSync(join(tmpdir(), 'rigcal-arguments-'));
afterAll(() => rmSync(folder, { recursive: true }));
const read = (line, executable = 'player') =>
  readRosArguments({ executable, namespace: '/rigcal' }, line.split(' ').filter(Boolean), [player, solver]);

it('runs under its own name and the usual namespace', () => {
  expect(read('').node).toMatchObject({ name: 'player', namespace: '/rigcal', remaps: [], simTime: false });
});

it('takes names, remaps and parameters, but not those meant for another node', () => {
  const { node, others } = read(
    '--ros-args -r __node:=deck -r __ns:=/lab -r a:=/b -r other:c:=d --log-level warn -- --ros-args -p rate:=2 -p other:rate:=3 -p deck:loop:=true -p use_sim_time:=true',
  );
  expect(node).toMatchObject({ name: 'deck', namespace: '/lab', remaps: [{ from: 'a', to: '/b' }], simTime: true });
  expect(node.parameters).toMatchObject({ rate: 2, loop: true });
  expect(others).toEqual(['--log-level', 'warn']);
});

it('reads the file that ros2 launch writes, and lets a later value win', () => {
  const file = join(folder, 'launch_params');
  writeFileSync(
    file,
    "/rigcal/player:\n  ros__parameters:\n    bag: ''\n    rate: 4\n    topics: !!python/tuple\n    - /a\n",
  );
  const { parameters } = read(`--ros-args -p rate:=2 --params-file ${file}`).node;
  expect(parameters).toMatchObject({ bag: 'none', rate: 4, topics: ['/a'] });
});

it.each([
  ['rate:=2', /takes only --ros-args/],
  ['--ros-args --fast', /--fast is not a ROS 2 option/],
  ['--ros-args -p', /-p needs a value/],
  ['--ros-args -p rate=2', /write -p name:=value/],
  ['--ros-args -p rait:=2', /no parameter "rait".*rate/],
  ['--ros-args -r __node:=a-b', /not a valid ROS 2 node name/],
])('refuses %s', (line, message) => expect(() => read(line)).toThrow(message));

it('sets one parameter anew and keeps the rest', () => {
  const { node } = read('--ros-args -p overrides.top.scale:=2', 'solver');
  expect(reconfigure(node, { backend: 'cpu' }).parameters).toEqual({
    backend: 'cpu',
    overrides: { top: { scale: 2 } },
  });
  expect(() => reconfigure(node, { backend: 'tpu' })).toThrow(/backend cannot be "tpu"/);
});
