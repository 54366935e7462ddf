import { describe, it } from '@jest/globals';
import { compose, IDENTITY, interpolate, invert, nudge, poseError, transform } from './pose';
import { expRotation, rotate } from './rotation';
import { assertClose, seeded } from './testing';

const random = seeded(1);
const [a, b, point] = [random.pose(), random.pose(), random.vector()];

describe('poses', () => {
  it('compose from right to left, and cancel with their inverse', () => {
    assertClose(transform(compose(a, b), point), transform(a, transform(b, point)), 1e-14);
    assertClose(poseError(compose(invert(a), a), IDENTITY), new Float64Array(6), 1e-14);
  });

  it("are nudged about the parent's axes and their own origin", () => {
    const turned = nudge(a, [9, 0, 0, 0, 0, 0, 0.5], 1);
    assertClose(turned.translation, a.translation, 0);
    assertClose(rotate(turned.rotation, point), rotate(expRotation([0, 0, 0.5]), rotate(a.rotation, point)), 1e-14);
  });

  it('differ by the step that nudges one to the other', () => {
    const step = random.numbers(6);
    assertClose(poseError(nudge(a, step), a), step, 1e-14);
  });

  it('interpolate at a steady rate', () => {
    assertClose(
      poseError(interpolate(a, b, 0.25), a),
      poseError(b, a).map((value) => value / 4),
      1e-14,
    );
  });
});
