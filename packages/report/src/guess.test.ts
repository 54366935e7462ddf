import { writeFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { fromRpy, poseError } from '@rigcal/geometry';
import { damaged, fileWith, readsOrRefuses } from '@rigcal/recording/testing';
import fc from 'fast-check';
import { guessFor, readGuess } from '.';

const T_top_side = { translation: [1, 2, 3], rotation: fromRpy([0, 0, Math.PI / 2]) };
const read = (text) => readGuess(fileWith('guess.txt', text));
const distance = (guess, pose) => Math.hypot(...poseError(guess.T_reference_sensor, pose));

const joint = (parent, child, origin, type = 'fixed') =>
  `<joint name="${child}_joint" type="${type}"><parent link="${parent}"/><child link="${child}"/>${origin}</joint>\n`;
const URDF = `<?xml version="1.0"?>
<robot name="r" xmlns:xacro="x"><!-- made from \${robot} --><link name="base"/>
${joint('base', 'top', `<origin xyz="0 0  1" rpy="0 0 ${-Math.PI / 2}"/>`)}${joint('base', 'plate', '')}
${joint('plate', 'side', '<origin xyz="2 -1 4"/>')}${joint('base', 'head', '', 'revolute')}
<transmission><joint name="head_joint"/></transmission></robot>`;
const RESULT = {
  reference_frame: 'top',
  sensors: [
    { frame: 'side', verdict: 'pass', T_reference_sensor: T_top_side, time_offset: 0.25 },
    { frame: 'imu', verdict: 'inconclusive', T_reference_sensor: T_top_side, time_offset: 0 },
  ],
};
const FILES = {
  degrees: 'side:\n  xyz: [1, 2, 3]\n  rpy_deg: [0, 0, 90]\n',
  radians: 'frames:\n  side: { xyz: [1, 2, 3], rpy: [0, 0, 1.5708] }',
  'a rounded quaternion': '/side: { parent: /top, xyz: [1, 2, 3e0], quaternion: [0, 0, .71, .71] }',
  'a matrix that is not quite a rotation':
    'side:\n  matrix: [[0, -1.02, 0, 1], [1.02, 0, 0, 2], [0, 0, 0.99, 3], [0, 0, 0, 1]]',
  'twelve numbers': 'side: { matrix: [0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3] }',
  'a common base': 'top: { xyz: [0, 0, 1], rpy_deg: [0, 0, -90] }\nside: { xyz: [2, -1, 4], rpy_deg: [0, 0, 0] }',
  'the reference as the child': 'parent: side\nframes:\n  top: { xyz: [-2, 1, -3], rpy_deg: [0, 0, -90] }',
  'a byte-order mark, CRLF and tabs': '\ufeff# rig\r\nside:\r\n  xyz:\t[1,\t2, 3] \r\n  rpy_deg: [0, 0, +90]\r\n',
  'a parent that ROS would take for a boolean':
    'no: { xyz: [0, 0, 0], rpy: [0, 0, 0] }\nside: { parent: no, xyz: [1, 2, 3], rpy_deg: [0, 0, 90] }',
  'CR alone': '# rig\rside:\r  xyz: [1, 2, 3]\r  rpy_deg: [0, 0, 90]\r',
  'a result': JSON.stringify(RESULT, null, '\t'),
  'a URDF': `\ufeff${URDF}`,
};

it.each(Object.entries(FILES))('reads the same mount from %s', async (_, text) => {
  expect(distance(guessFor(await read(text), 'top', 'side'), T_top_side)).toBeLessThan(1e-4);
});

it('carries clocks and fixed axes over to another reference', async () => {
  const entry = (more) => `{ xyz: [0, 0, 0], rpy: [0, 0, 0], ${more} }`;
  const guess = await read(`side: ${entry('time_offset: 0.25')}\nimu: ${entry('time_offset: 1, fixed: [z, time]')}`);
  expect(guessFor(guess, 'side', 'imu')).toMatchObject({ time_offset: 0.75, fixed: ['z', 'time'] });
});

it('takes the first of the names a sensor goes by that the file knows', async () => {
  const guess = await read(FILES['a result']);
  expect(guessFor(guess, ['top_points', 'top'], ['side_points', '/side']).time_offset).toBe(0.25);
});

it('has no guess for a frame that is absent, unmeasured, in another tree or behind a joint that moves', async () => {
  const [result, urdf] = [await read(FILES['a result']), await read(URDF)];
  const absent = [
    guessFor(result, 'top', 'rear'),
    guessFor(result, 'top', 'imu'),
    guessFor(result, 'rear', 'side'),
    guessFor(urdf, 'top', 'head'),
  ];
  expect(absent).toEqual(Array(4).fill(undefined));
});

it.each([
  ['side: { xyz: [1, 2, 3], rpy_degs: [0, 0, 9] }', /guess.txt:1: "rpy_degs" is unknown.*; did you mean "rpy_deg"\?/],
  ['side: { xyz: [1, 2, 3], rpy: [0, 0, 90] }', /looks like degrees: write rpy_deg/],
  ['side: { xyz: [1, 2, 3] }', /side: give xyz with one of/],
  ['side: { xyz: [1,5, 2,5, 3], rpy: [0, 0, 0] }', /side.xyz .*expected three numbers/],
  ['side: { xyz: [1, 2, .nan], rpy: [0, 0, 0] }', /side.xyz\[2\] cannot be NaN/],
  ['side: { xyz: [1, 2, 3], quaternion: [0, 0, 0, 0] }', /not of unit length/],
  ['side: { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0] }', /mirrored/],
  ['side: { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1] }', /translation last in each/],
  ['a: { parent: b, xyz: [0, 0, 0], rpy: [0, 0, 0] }\nb: { parent: a, xyz: [0, 0, 0], rpy: [0, 0, 0] }', /form a loop/],
  ['side:\n\txyz: [1, 2, 3]', /guess.txt:2: .*Tabs are not allowed/],
  [`${FILES.degrees}${FILES.degrees}`, /keys must be unique/],
  ['', /is not a result.json, a URDF, or YAML/],
  [URDF.replace('2 -1 4', '${x} 0 0'), /is a xacro file/],
  [URDF.replace('2 -1 4', '2,-1,4'), /joint side_joint has "2,-1,4"/],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});

it.each(['degrees', 'twelve numbers', 'a result', 'a URDF'])(
  'reads or clearly refuses %s with bytes overwritten',
  async (name) => {
    const path = fileWith('guess.txt', '');
    const survives = (bytes) => (
      writeFileSync(
        path,
        bytes.map((byte) => byte & 127),
      ),
      readsOrRefuses(path, () => readGuess(path))
    );
    await fc.assert(fc.asyncProperty(damaged(Buffer.from(FILES[name].trimStart())), survives), {
      seed: 5,
      numRuns: 150,
    });
  },
);
