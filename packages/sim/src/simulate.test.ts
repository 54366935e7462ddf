import { expect, test } from '@jest/globals';
import { addSeconds, fromPoseMessage, secondsBetween } from '@rigcal/messages';
import { errorsOf, placed, poweredOn, randomRig, simulate, smallRig, snapshot, WORKLOADS } from '.';
import { between, carry, chain, DEGREE } from './math';
import { returnsOf, rms } from './testing/rigs';
import { isOnScene, signedDistance } from './testing/surfaces';

const short = (spec) => ({ ...spec, duration: 0.5 });
const withSensor = (spec, index, change) => ({
  ...spec,
  sensors: spec.sensors.with(index, { ...spec.sensors[index], ...change }),
});
const poseError = (a, b) =>
  rms(errorsOf({ T_reference_sensor: a, time_offset: 0 }, { T_reference_sensor: b, time_offset: 0 }));

test('a seed gives the same recording whatever is read first, and another seed gives another', () => {
  const [once, again, other] = [1, 1, 2].map((seed) => simulate(short(smallRig(seed))));
  const expected = [...once.scans('lidar_side')];
  expect([...again.messages()].length).toBeGreaterThan(100);
  expect([...again.scans('lidar_side')]).toEqual(expected);
  expect([...other.scans('lidar_side')][0].points).not.toEqual(expected[0].points);
});

test("the truth maps a sensor's frame and clock onto the reference's, at the end of the data", () => {
  const knock = { at: 3, change: placed([0, 0.01, 0], [1, 0, 0]) };
  const spec = withSensor(smallRig(), 2, { knock, clock: { offsetNs: poweredOn(50), drift: 1e-4 } });
  const rig = simulate(withSensor(spec, 0, { clock: { offsetNs: 5_000_000_000n, drift: -2e-4 } }));
  const { T_reference_sensor, time_offset, time_drift } = rig.truth.sensors[1];
  const samples = [...rig.imuSamples('imu_link')];
  const end = samples.at(-1).stamp;
  expect(secondsBetween(0n, end)).toBeCloseTo(58, 1);
  for (const { stamp } of [samples[800], samples.at(-1)]) {
    const onReferenceClock = addSeconds(addSeconds(stamp, time_offset), time_drift * secondsBetween(end, stamp));
    const seen = between(rig.poseAt(onReferenceClock), rig.poseAt(stamp, 'imu_link'));
    expect(poseError(seen, T_reference_sensor)).toBeLessThan(1e-5);
  }
});

test('the truth from another reference is the inverse', () => {
  const rig = simulate(smallRig());
  const [there, back] = [rig.truth.sensors[0], rig.truthFrom('lidar_side').sensors[0]];
  expect(poseError(chain(there.T_reference_sensor, back.T_reference_sensor), placed([0, 0, 0]))).toBeLessThan(1e-12);
  expect(back.time_offset).toBe(-there.time_offset);
});

test("errors are along and about the reference's axes", () => {
  const truth = { T_reference_sensor: placed([1, 2, 3], [90, 0, 0]), time_offset: 1 };
  const errors = errorsOf({ T_reference_sensor: placed([1, 2.5, 3], [90, 0, 2]), time_offset: 0.75 }, truth);
  expect(errors).toEqual([0, 0.5, 0, 0, 0, 2 * DEGREE, -0.25].map((value) => expect.closeTo(value, 12)));
});

test('sensors that share a frame are named by their topics', () => {
  const { truth } = simulate(WORKLOADS['avia-6s']());
  expect([truth.reference_frame, truth.sensors[0].frame]).toEqual(['livox_lidar', 'livox_imu']);
});

test('messages come in the order received, after a /tf_static that holds its errors', () => {
  const tfError = placed([0.05, 0, 0], [0, 0, 2]);
  const spec = withSensor({ ...short(smallRig()), tfStatic: true }, 1, { tfError });
  const messages = [...simulate(spec).messages()];
  expect(messages).toEqual(messages.toSorted((a, b) => Number(a.receivedNs - b.receivedNs)));
  expect(new Set(messages.map(({ topic }) => topic)).size).toBe(4);
  const { translation: position, rotation: orientation } = messages[0].message.transforms[1].transform;
  const said = fromPoseMessage({ position, orientation });
  expect(poseError(between(spec.sensors[1].mount, said), tfError)).toBeLessThan(1e-12);
});

test("a snapshot's clouds meet on the scene through the truth", () => {
  const spec = short(smallRig());
  const { truth, clouds } = snapshot(spec);
  const still = simulate({ ...spec, motion: { kind: 'still' }, sensors: spec.sensors.slice(0, 2) });
  const T_world_side = chain(still.poseAt(clouds.get('lidar_top').stamp), truth.sensors[0].T_reference_sensor);
  const points = returnsOf(clouds.get('lidar_side')).map(({ point }) => carry(T_world_side, point));
  expect(points.length).toBeGreaterThan(2000);
  expect(points.filter((point) => !isOnScene(still.solids, point, 0.06))).toEqual([]);
});

test.each([1, 2, 3, 4, 5, 6])('in random rig %d no sensor enters the scene, and every LiDAR sees it', (seed) => {
  const spec = randomRig(seed);
  const rig = simulate(spec);
  for (const { frame } of spec.sensors.filter(({ kind }) => kind === 'lidar')) {
    const [scan] = rig.scans(frame);
    expect(scan.beams.length).toBeGreaterThan(1000);
    const path = Array.from({ length: 3 * spec.duration }, (_, i) => rig.poseAt(addSeconds(scan.stamp, i / 3), frame));
    const gaps = path.map(({ translation }) =>
      Math.min(...rig.solids.map((each) => signedDistance(each, translation))),
    );
    expect(Math.min(...gaps)).toBeGreaterThan(0.2);
  }
});
