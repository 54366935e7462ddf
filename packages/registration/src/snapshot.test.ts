import { expect, it } from '@jest/globals';
import { openCompute } from '@rigcal/compute';
import { DEFAULT_LIMITS } from '@rigcal/evidence';
import { compose, expRotation, poseError } from '@rigcal/geometry';
import { assertClose } from '@rigcal/geometry/testing';
import { demoRig, snapshot } from '@rigcal/sim';
import { FreeSpace } from './free-space';
import { registerRig } from './register-rig';
import { snapshotData } from './snapshot';

const compute = await openCompute('cpu');
const { truth, clouds } = snapshot(demoRig());
const mount = truth.sensors[0].T_reference_sensor;

async function align(cloud, hint = {}) {
  const lidars = [{ name: 'side', data: snapshotData(cloud), hint: { timeOffset: 0, fixed: [], ...hint } }];
  return (
    await registerRig(compute, {
      method: 'snapshot',
      limits: DEFAULT_LIMITS,
      reference: snapshotData(clouds.get('lidar_top')),
      lidars,
    })
  )[0];
}

it('aligns two still clouds, though the guess is upside down and has a time offset', async () => {
  const upsideDown = compose({ translation: [0, 0, 1], rotation: expRotation([Math.PI, 0, 0]) }, mount);
  const { verdict, calibration } = await align(clouds.get('lidar_side'), { mount: upsideDown, timeOffset: 0.02 });
  expect(verdict).toBe('pass');
  assertClose(poseError(calibration.mount, mount), [0, 0, 0, 0, 0, 0], 0.003);
});

it('claims nothing of a cloud from another room', async () => {
  const { verdict } = await align(snapshot(demoRig(2)).clouds.get('lidar_side'));
  expect(['fail', 'inconclusive']).toContain(verdict);
});

it('sees returns in empty space under a wrong mount, and next to none under the true one', () => {
  const [top, side] = [...clouds.values()].map(({ points }) => new FreeSpace(points));
  expect(top.conflictWith(side, mount)).toBeLessThan(0.01);
  expect(
    top.conflictWith(side, compose({ translation: [0, 0, 0], rotation: expRotation([0, 0, 1]) }, mount)),
  ).toBeGreaterThan(0.1);
});
