import { multiply3, transpose3, type Mat3 } from './matrix3';
import { nudge, type Pose } from './pose';
import { conjugate, expRotation, inverseLeftJacobian, logRotation, multiplyQuat, toMatrix } from './rotation';
import { clamp } from './statistics';
import { addScaled, scale, subtract, type Vec3 } from './vector';

/** The rotation from one control to the next. */
interface SplineLink {
  /** Log(Rᵢᵀ · Rᵢ₊₁) */
  readonly turn: Vec3;
  /** Turning the controls by δᵢ and δᵢ₊₁ about the world's axes changes `turn` by slope · (δᵢ₊₁ − δᵢ). */
  readonly slope: Mat3;
}

/**
 * A uniform cumulative cubic B-spline on SO(3) × R³. Segment i starts at start + i · spacing, is shaped by controls
 * i to i + 3, and has R(u) = Rᵢ · Π Exp(λⱼ(u) · turnᵢ₊ⱼ), where λ are the cumulative weights.
 */
export interface Spline {
  readonly start: number;
  readonly spacing: number;
  readonly controls: readonly Pose[];
  readonly links: readonly SplineLink[];
}

export function createSpline(start: number, spacing: number, controls: readonly Pose[]): Spline {
  const links = controls.slice(1).map((next, index) => {
    const { rotation } = controls[index];
    const turn = logRotation(multiplyQuat(conjugate(rotation), next.rotation));
    return { turn, slope: multiply3(inverseLeftJacobian(turn), transpose3(toMatrix(rotation))) };
  });
  return { start, spacing, controls, links };
}

export const segmentCount = ({ controls }: Spline): number => controls.length - 3;
export const splineEnd = (spline: Spline): number => spline.start + spline.spacing * segmentCount(spline);

/** Six numbers for each control, as `nudge` takes them. */
export const nudgeSpline = ({ start, spacing, controls }: Spline, step: ArrayLike<number>): Spline =>
  createSpline(
    start,
    spacing,
    controls.map((control, index) => nudge(control, step, 6 * index)),
  );

/** Beyond its ends a spline continues its outermost segments. */
export function locate(spline: Spline, time: number): { segment: number; fraction: number } {
  const position = (time - spline.start) / spline.spacing;
  const segment = clamp(Math.floor(position), 0, segmentCount(spline) - 1);
  return { segment, fraction: position - segment };
}

/** The weights of a segment's three links at fraction u, or their derivative of some order by u. */
export function cumulativeWeights(u: number, order: 0 | 1 | 2 | 3): Vec3 {
  if (order === 0) return [1 - ((1 - u) * (1 - u) * (1 - u)) / 6, (1 + u * (3 + u * (3 - 2 * u))) / 6, (u * u * u) / 6];
  if (order === 1) return [((1 - u) * (1 - u)) / 2, 0.5 + u * (1 - u), (u * u) / 2];
  return order === 2 ? [u - 1, 1 - 2 * u, u] : [1, -2, 1];
}

/** Σ weightⱼ · (pⱼ₊₁ − pⱼ) over a segment's links, added to `base`. */
export function blendPositions({ controls }: Spline, segment: number, weights: Vec3, base: Vec3): Vec3 {
  let sum = base;
  for (let j = 0; j < 3; j++) {
    sum = addScaled(
      sum,
      subtract(controls[segment + j + 1].translation, controls[segment + j].translation),
      weights[j],
    );
  }
  return sum;
}

export function splinePose(spline: Spline, time: number): Pose {
  const { segment, fraction } = locate(spline, time);
  const weights = cumulativeWeights(fraction, 0);
  const first = spline.controls[segment];
  let { rotation } = first;
  for (let j = 0; j < 3; j++) {
    rotation = multiplyQuat(rotation, expRotation(scale(spline.links[segment + j].turn, weights[j])));
  }
  return { translation: blendPositions(spline, segment, weights, first.translation), rotation };
}
