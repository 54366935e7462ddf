import { describe, it } from '@jest/globals';
import { nearestRotation } from './fit-rotation';
import { apply3, combine3, IDENTITY3, multiply3, skew, transpose3 } from './matrix3';
import {
  DEGREE,
  expRotation,
  fromRpy,
  inverseLeftJacobian,
  leftJacobian,
  logRotation,
  multiplyQuat,
  rotate,
  rotationBetween,
  rotationError,
  toMatrix,
  toRpy,
} from './rotation';
import { assertClose, assertJacobian, seeded } from './testing';
import { add, cross, dot, norm, normalize, scale, tangents, vec3At, ZERO } from './vector';

const AXIS = normalize([0.3, -0.5, 0.8]);
const ANGLES = [0, 1e-9, 9e-5, 1.1e-4, 0.01, 1, 3.1];

describe('rotations', () => {
  it('turn x toward y about z', () => {
    assertClose(rotate(expRotation([0, 0, 90 * DEGREE]), [1, 0, 0]), [0, 1, 0], 1e-15);
  });

  it.each(ANGLES)('give back a turn of %d rad, from either sign of its quaternion', (angle) => {
    const turn = scale(AXIS, angle);
    const quaternion = expRotation(turn);
    for (const q of [quaternion, quaternion.map((value) => -value)]) assertClose(logRotation(q), turn, 1e-14 * angle);
  });

  it('compose and act as their matrices do', () => {
    const random = seeded(1);
    const [a, b, v] = [random.pose().rotation, random.pose().rotation, random.vector()];
    assertClose(toMatrix(multiplyQuat(a, b)), multiply3(toMatrix(a), toMatrix(b)), 1e-14);
    assertClose(rotate(a, v), apply3(toMatrix(a), v), 1e-14);
    assertClose(multiply3(toMatrix(a), transpose3(toMatrix(a))), IDENTITY3, 1e-14);
    assertClose(apply3(skew(AXIS), v), cross(AXIS, v), 1e-15);
  });

  it('apply roll before yaw', () => {
    assertClose(rotate(fromRpy([90 * DEGREE, 0, 90 * DEGREE]), [0, 0, 1]), [1, 0, 0], 1e-15);
    assertClose(toRpy(fromRpy([-2.5, 0.7, 3])), [-2.5, 0.7, 3], 1e-14);
  });

  it.each([90, -90])('survive roll, pitch and yaw at a pitch of %d°', (pitch) => {
    const q = fromRpy([0.4, pitch * DEGREE, -1.1]);
    assertClose(rotationError(fromRpy(toRpy(q)), q), ZERO, 1e-9);
  });

  it.each([AXIS, scale(AXIS, -1), [1, 0, 0]].map((to) => [to]))('take one direction to %j', (to) => {
    assertClose(rotate(rotationBetween(AXIS, to), AXIS), to, 1e-14);
  });

  it.each(ANGLES)('have left Jacobians that match central differences at %d rad', async (angle) => {
    const turn = scale(AXIS, angle);
    const q = expRotation(turn);
    await assertJacobian(leftJacobian(turn), (step) => rotationError(expRotation(add(turn, vec3At(step))), q), 3);
    await assertJacobian(
      inverseLeftJacobian(turn),
      (step) => logRotation(multiplyQuat(expRotation(vec3At(step)), q)),
      3,
    );
  });

  it.each([0, 1, Math.PI])('are recovered from a stretched or mirrored matrix, at %d rad', (angle) => {
    const q = expRotation(scale(AXIS, angle));
    for (const last of [0.5, 0, -0.5]) {
      const stretch = combine3(2, IDENTITY3, 1, [1, 0.3, 0, 0.3, 0, 0, 0, 0, last - 2]);
      assertClose(rotationError(nearestRotation(multiply3(toMatrix(q), stretch)), q), ZERO, 1e-12);
    }
  });
});

it.each([AXIS, [1, 0, 0], [0, -1, 0]].map((normal) => [normal]))('completes %j to a right-handed basis', (normal) => {
  const [first, second] = tangents(normal);
  assertClose([norm(first), norm(second), dot(first, second), ...cross(first, second)], [1, 1, 0, ...normal], 1e-15);
});
