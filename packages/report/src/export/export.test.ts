import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { withheld } from '@rigcal/evidence';
import { compose, fromRpy, invert } from '@rigcal/geometry';
import { inverse, Matrix } from 'ml-matrix';
// eslint-disable-next-line @nx/enforce-module-boundaries
import { program } from '../../../../tools/programs.js';
import { between, fromEuler, fromTum, JOINT_READERS, readYaml, rigid } from '../testing/consumers';
import { axesWith, exampleResult, exampleSensor } from '../testing/example';
import { exportResult } from './export';

// Each frame in base_link: no two are parallel, and none is its own inverse.
const MOUNTS = {
  top: [
    [0.31, -0.07, 1.4],
    [0, 0.35, 0],
  ],
  side: [
    [-0.52, 0.66, 0.9],
    [-0.7, 0.2, 1.9],
  ],
  imu: [
    [0.11, 0.23, 0.4],
    [2.9, -0.15, -1.1],
  ],
  side_base: [
    [-0.5, 0.6, 0.8],
    [0.1, 0.2, 0.3],
  ],
};
const IMU_OFFSET = 0.031;
const SIDE_OFFSET = -0.012;
const pose = (name) => ({ translation: MOUNTS[name][0], rotation: fromRpy(MOUNTS[name][1]) });
const poseIn = (parent, name) => compose(invert(pose(parent)), pose(name));
const matrix = (name) => (name === 'base_link' ? Matrix.eye(4) : fromEuler(...MOUNTS[name]));

const link = (parent, frame, T_parent_frame) => ({ parent, frame, T_parent_frame });
const STALE = { translation: [0, 0, 0], rotation: [0, 0, 0, 1] };
const FLAT_TREE = [link('base_link', 'top', pose('top')), link('base_link', 'side', STALE)];

const rig = ({ imu = {}, side = {}, tf_static = FLAT_TREE, sources = [] } = {}) =>
  exampleResult({
    sensors: [
      exampleSensor({ T_reference_sensor: poseIn('top', 'imu'), time_offset: IMU_OFFSET, ...imu }),
      exampleSensor({
        frame: 'side',
        kind: 'lidar',
        T_reference_sensor: poseIn('top', 'side'),
        time_offset: SIDE_OFFSET,
        ...side,
      }),
    ],
    recorded: { sources, tf_static },
  });
const exported = (format, options = {}, result = rig()) => exportResult(result, { format, ...options }).text;

function expectToMap(T, to, from) {
  for (const point of [
    [3, -2, 0.5, 1],
    [-1, 0.4, 2, 1],
    [0.2, 5, -4, 1],
  ]) {
    const [got, wanted] = [T, between(matrix(to), matrix(from))].map((each) => each.mmul(Matrix.columnVector(point)));
    expect(got.sub(wanted).norm()).toBeLessThan(1e-7);
  }
}

const folder = mkdtempSync(join(tmpdir(), 'rigcal-export-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ODD_NAME = `a "b" <c>&'d' --> $(e) \\ #f: ü`;

describe.each(Object.entries(JOINT_READERS))('%s', (format, read) => {
  it.each([
    ['top', ['side', 'imu']],
    ['base_link', ['top', 'side', 'imu']],
    ['imu', ['top', 'side']],
  ])('maps points of each sensor into %s', (parent, children) => {
    const joints = read(exported(format, parent === 'top' ? {} : { parent }));
    expect(joints.map((joint) => [joint.parent, joint.child])).toEqual(children.map((child) => [parent, child]));
    for (const { child, T } of joints) expectToMap(T, parent, child);
  });

  it("moves a sensor's housing, so that the sensor keeps its one parent", () => {
    const tf_static = [
      FLAT_TREE[0],
      link('base_link', 'side_base', STALE),
      link('side_base', 'side', poseIn('side_base', 'side')),
    ];
    const joints = read(exported(format, { parent: 'base_link' }, rig({ tf_static })));
    expectToMap(joints.find(({ child }) => child === 'side_base').T, 'base_link', 'side_base');
    expect(joints.filter(({ child, parent }) => child === 'side' && parent !== 'side_base')).toEqual([]);
  });

  it.each([ODD_NAME, 'no', '1e3'])('keeps the name %s as text', (frame) => {
    const side = { frame, axes: axesWith({ x: { status: 'fixed', std: null } }) };
    expect(read(exported(format, {}, rig({ side }))).map(({ child }) => child)).toEqual([frame, 'imu']);
  });

  it('leaves out a sensor that was not calibrated, and says so', () => {
    const text = exported(format, {}, rig({ side: withheld('fail', [], []) }));
    expect(read(text).map(({ child }) => child)).toEqual(['imu']);
    expect(text).toContain('LEFT OUT: side');
  });
});

it.each(['side', ODD_NAME])('writes a URDF with %s that check_urdf accepts', (frame) => {
  const side = { frame, axes: axesWith({ x: { status: 'fixed', std: null } }) };
  writeFileSync(join(folder, 'rig.urdf'), exported('urdf', { parent: 'base_link' }, rig({ side })));
  const { path, env } = program('check_urdf');
  const { status, stdout } = spawnSync(path, [join(folder, 'rig.urdf')], { env, encoding: 'utf8' });
  expect(stdout).toContain('root Link: base_link has 3 child(ren)');
  expect(stdout).toContain(frame);
  expect(status).toBe(0);
});

it('takes a frame that hangs from a calibrated sensor along with that sensor', () => {
  const tf_static = [link('side', 'side_base', poseIn('side', 'side_base'))];
  const joints = JOINT_READERS.urdf(exported('urdf', { parent: 'side_base' }, rig({ tf_static })));
  expect(joints.map(({ child }) => child)).toEqual(['top', 'imu']);
  for (const { child, T } of joints) expectToMap(T, 'side_base', child);
});

it('gives a frame_id that two sensors share to the LiDAR', () => {
  const sources = ['top', 'imu'].map((frame) => ({ frame, topic: `/${frame}`, frame_id: 'livox_frame' }));
  const joints = JOINT_READERS.urdf(exported('urdf', {}, rig({ sources })));
  expect(joints.at(-1)).toMatchObject({ parent: 'livox_frame', child: 'imu' });
});

const parameters = (format, options) => {
  const file = readYaml(exported(format, options));
  return format.endsWith('ros2') ? file['/**'].ros__parameters : (file.lio_sam ?? file);
};

// An event that the IMU stamps 100 is stamped so by each LiDAR.
const LIDAR_STAMPS = [
  ['top', 100 + IMU_OFFSET],
  ['side', 100 + IMU_OFFSET - SIDE_OFFSET],
];

describe.each(LIDAR_STAMPS)('with the LiDAR %s', (lidar, stamp) => {
  it.each(['fast-lio', 'fast-lio-ros2'])(
    "%s carries its points into the IMU's frame, and meets its clock",
    (format) => {
      const { common, mapping } = parameters(format, { lidar });
      expectToMap(rigid(mapping.extrinsic_R, mapping.extrinsic_T), 'imu', lidar);
      expect(100 - common.time_offset_lidar_to_imu).toBeCloseTo(stamp, 8);
    },
  );

  it.each(['lio-sam', 'lio-sam-ros2'])("%s carries the IMU's readings and attitude into its frame", (format) => {
    const { extrinsicRot, extrinsicTrans, extrinsicRPY } = parameters(format, { lidar });
    expectToMap(rigid(extrinsicRot, extrinsicTrans), lidar, 'imu');
    const attitude = (T) => T.subMatrix(0, 2, 0, 2);
    const rpy = Matrix.from1DArray(3, 3, extrinsicRPY);
    const converted = attitude(matrix('imu')).mmul(format === 'lio-sam' ? inverse(rpy) : rpy);
    expect(converted.sub(attitude(matrix(lidar))).norm()).toBeLessThan(1e-7);
    expect(exported(format, { lidar })).toContain(`add ${(stamp - 100).toFixed(9)} s to the stamps of imu`);
  });

  it("glim carries the IMU's points into its frame, and meets its clock", () => {
    const { sensors, glim_ros } = JSON.parse(exported('glim', { lidar }));
    expectToMap(fromTum(sensors.T_lidar_imu), lidar, 'imu');
    expect(100 + glim_ros.imu_time_offset).toBeCloseTo(stamp + glim_ros.points_time_offset, 8);
  });

  it("kalibr carries the IMU's points into its frame, and shifts its stamps to the IMU's", () => {
    const camera = Object.values(readYaml(exported('kalibr'))).find(({ rostopic }) => rostopic === lidar);
    expectToMap(new Matrix(camera.T_cam_imu), lidar, 'imu');
    expect(stamp + camera.timeshift_cam_imu).toBeCloseTo(100, 8);
  });
});

it('chains each LiDAR to the one before for kalibr, also with no IMU', () => {
  const { cam1 } = readYaml(exported('kalibr', {}, rig({ imu: withheld('inconclusive', [], []) })));
  expectToMap(new Matrix(cam1.T_cn_cnm1), 'side', 'top');
  expect(cam1.T_cam_imu).toBeUndefined();
});

it('writes whole numbers with a point, since ROS 2 refuses integers among doubles', () => {
  expect(exported('fast-lio-ros2', {}, rig({ imu: { T_reference_sensor: STALE } }))).toContain(
    'R: [1.000000000, 0.000000000,',
  );
});

describe('a height that a drive on flat ground leaves open', () => {
  const up = Matrix.columnVector([-Math.sin(0.35), 0, Math.cos(0.35), 0, 0, 0, 0]);
  const unseen = { status: 'unobservable', std: null };
  const covariance = up.mmul(up.transpose()).to1DArray();
  const result = rig({ imu: { verdict: 'partial', axes: axesWith({ x: unseen, z: unseen }), covariance } });

  it.each(['urdf', 'static-tf', 'autoware', 'fast-lio', 'lio-sam', 'glim', 'kalibr'])('is marked by %s', (format) => {
    const { text, caveats } = exportResult(result, { format });
    expect(text).toMatch(/NOT MEASURED: x.* and z/);
    expect(caveats.join()).toContain('NOT MEASURED');
    expect(exported(format)).not.toContain('NOT MEASURED');
  });

  it('is one axis of a level parent, though two of the tilted reference', () => {
    expect(exportResult(result, { format: 'urdf', parent: 'base_link' }).caveats).toContainEqual(
      expect.stringMatching(/^imu: NOT MEASURED: z, on the axes of base_link/),
    );
  });
});

it.each(['fast-lio', 'lio-sam', 'glim', 'kalibr'])('marks a time offset that was not measured in %s', (format) => {
  const imu = { axes: axesWith({ time: { status: 'unobservable', std: null } }) };
  expect(exported(format, {}, rig({ imu }))).toContain('NOT MEASURED: the time offset of imu');
});

const failed = withheld('fail', [], []);
it.each([
  ['an unknown parent', 'urdf', { parent: 'mast' }, {}, /does not join mast to top; its frames are top, base_link/],
  ['a parent with no tree', 'urdf', { parent: 'base_link' }, { tf_static: [] }, /give a URDF with --tree/],
  ['a parent where the format has none', 'glim', { parent: 'base_link' }, {}, /--parent does not apply/],
  ['an IMU that failed', 'fast-lio', {}, { imu: failed }, /imu was not calibrated \(fail\)/],
  ['a rig with nothing calibrated', 'urdf', {}, { imu: failed, side: failed }, /nothing to export/],
  ['a choice between two IMUs', 'glim', {}, { side: { kind: 'imu' } }, /choose one of imu, side with --imu/],
  ['a name that would end a comment', 'autoware', {}, { side: { frame: 'a\nb: 1' } }, /control character/],
])('refuses %s', (_, format, options, changes, message) => {
  expect(() => exported(format, options, rig(changes))).toThrow(message);
});
