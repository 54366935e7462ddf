import { InputError } from '@rigcal/messages';
import { expect, it } from '@jest/globals';
import { load, player, solver } from '../testing/files';
import { describeParameters } from './describe';

const LAUNCH = `launch:
  - node:
      { pkg: rigcal, exec: player, namespace: robot/rig,
        param: [from: $(dirname)/params.yaml, { name: bag, value: "$(var bag '')" }] }
  - node: { pkg: rigcal, exec: solver, namespace: robot/rig, param: [from: $(dirname)/params.yaml] }`;

function configured(text, args) {
  const [player, solver] = load({ 'main.yaml': LAUNCH, 'params.yaml': text }, args);
  return { ...player.parameters, ...solver.parameters };
}
const section = (name, parameters) => `${name}:\n  ros__parameters:\n    ${parameters}\n`;

it.each(['/**', '/robot/rig/player', 'robot/rig/player', '/**/player', '/*/rig/*', '/robot/**'])(
  'applies the section %s',
  (name) => expect(configured(section(name, 'rate: 2')).rate).toBe(2),
);

it('joins nested namespaces', () => {
  expect(configured('/robot: { rig: { player: { ros__parameters: { rate: 2 } } } }').rate).toBe(2);
});

it.each(['/*', '/other/**', '/velodyne_driver'])('leaves the section %s to other nodes', (name) => {
  expect(configured(section(name, 'rate: 2\n    rpm: 600')).rate).toBe(1);
});

it("leaves another robot's node alone when ours has a section too", () => {
  const text = section('/robot/rig/player', 'rate: 2') + section('/twin/rig/player', 'rate: 3');
  expect(configured(text).rate).toBe(2);
});

it('gives each node only those wildcard keys that it knows', () => {
  const parameters = configured(section('/**', '{ rate: 2, backend: cpu, use_sim_time: true }'));
  expect(parameters).toEqual({ bag: 'none', rate: 2, loop: false, topics: [], backend: 'cpu', overrides: {} });
});

it('lets later values win, and merges nested and dotted keys', () => {
  const text =
    section('/**', 'overrides: { top: { scale: 1, time_unit: ns } }') + section('/**/solver', 'overrides.top.scale: 2');
  expect(configured(text).overrides).toEqual({ top: { scale: 2, time_unit: 'ns' } });
});

it('lets a launch argument override the file only where it is given', () => {
  expect(configured(section('/**', 'bag: file')).bag).toBe('file');
  expect(configured(section('/**', 'bag: file'), { bag: 'argument' }).bag).toBe('argument');
});

it('reads scalars as ROS 2 does', () => {
  const parameters = configured(section('/**', '{ loop: on, rate: 1e-3, bag: 2024-01-01, topics: ["yes", "1"] }'));
  expect(parameters).toMatchObject({ loop: true, rate: 0.001, bag: '2024-01-01', topics: ['yes', '1'] });
});

it.each([
  ['a byte-order mark and CRLF', `\ufeff${section('/**', 'rate: 2')}`.replaceAll('\n', '\r\n'), 2],
  ['a document marker and comments', `%YAML 1.1\n---\n# rig\n${section('/**', 'rate:\t2.0 # fast')}`, 2],
  ['every line commented out', section('/**', '# rate: 2'), 1],
  ['CR alone', `# rig\n${section('/**', 'rate: 2')}`.replaceAll('\n', '\r'), 2],
])('reads a file with %s', (_, text, rate) => expect(configured(text).rate).toBe(rate));

it.each([
  [section('/**/player', 'rtae: 2'), /params.yaml:3: player has no parameter "rtae"; did you mean "rate"\?/],
  [section('/**/player', 'backend: cpu'), /player has no parameter "backend"; expected one of bag, rate/],
  [section('/**', 'bakend: cpu'), /no node has a parameter "bakend"; did you mean "backend"\?/],
  [section('/**', 'overrides:\n      top:\n        timeunit: ns'), /params.yaml:5: .* did you mean "time_unit"\?/],
  [section('/**', 'rate: fast'), /params.yaml:3: \/robot\/rig\/player: rate cannot be "fast": expected number/],
  [section('/**', 'rate: -1'), /rate cannot be -1/],
  [section('/**', 'rate:'), /rate has no value/],
  [section('/**', 'bag: 123'), /bag must be text: put 123 in quotes/],
  [section('/**', 'rate: 1\n    rate: 2'), /params.yaml:4: not valid YAML/],
  [section('player', 'rate: 2'), /params.yaml:1: no node is named \/player; did you mean \/robot\/rig\/player\?/],
  [section('/robot/rig/playr', 'rate: 2'), /did you mean \/robot\/rig\/player\?/],
  ['/**:\n  ros_parameters:\n    rate: 2', /did you mean "ros__parameters"\?/],
  ['', /params.yaml: is empty/],
  [section('/**', 'rate:\u00a02\n    loop: on'), /no-break spaces/],
  ['rate: 2', /params.yaml:1: parameters belong under ros__parameters/],
  ['ros__parameters: { rate: 2 }', /needs a node's name/],
])('refuses %j', (text, message) => {
  expect(() => configured(text)).toThrow(InputError);
  expect(() => configured(text)).toThrow(message);
});

it('describes parameters from their schema', () => {
  expect(describeParameters(player)).toContain('  rate (number, default 1)\n      Times real time');
  expect(describeParameters(solver)).toContain('  backend (auto | gpu | cpu, default "auto")');
  expect(describeParameters(solver)).toContain('  overrides.<name>.scale (number)');
});
