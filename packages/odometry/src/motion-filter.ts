import { SWEEP_UNKNOWNS, type MatchSums } from '@rigcal/compute';
import { nudge, poseError, symmetric, type Pose } from '@rigcal/geometry';
import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** How hard a rig may accelerate, in m/s² and rad/s². Hand-held rigs come closest. */
const ACCELERATION = [3, 3, 3, 5, 5, 5];
/** How fast it may already be moving at the first scan, in m/s and rad/s. */
const FIRST_SPEED = [20, 20, 20, 3, 3, 3];

/** A sensor's pose in the middle of a sweep, and its velocities along and about the world's axes. */
export interface Motion {
  readonly pose: Pose;
  readonly twist: readonly number[];
}

/** A Gaussian over a nudge of the pose and a change of the twist. */
export interface Belief extends Motion {
  readonly time: number;
  readonly covariance: Matrix;
}

export const poseAfter = ({ pose, twist }: Motion, seconds: number): Pose =>
  nudge(
    pose,
    twist.map((rate) => rate * seconds),
  );

export const firstBelief = (time: number, motion: Motion): Belief => ({
  ...motion,
  time,
  covariance: Matrix.diag([...Array<number>(6).fill(1e-8), ...FIRST_SPEED.map((speed) => speed ** 2)]),
});

/** Mᵀ · square · M, where M is the 2 × 2 matrix [a b; c d] with each entry standing for six equal diagonal ones. */
function blockCongruence(square: (row: number, column: number) => number, [a, b, c, d]: readonly number[]): Matrix {
  const result = new Matrix(SWEEP_UNKNOWNS, SWEEP_UNKNOWNS);
  for (let i = 0; i < 6; i++) {
    for (let j = 0; j < 6; j++) {
      const [p, q, r, s] = [square(i, j), square(i, j + 6), square(i + 6, j), square(i + 6, j + 6)];
      result.set(i, j, a * (p * a + q * c) + c * (r * a + s * c));
      result.set(i, j + 6, a * (p * b + q * d) + c * (r * b + s * d));
      result.set(i + 6, j, b * (p * a + q * c) + d * (r * a + s * c));
      result.set(i + 6, j + 6, b * (p * b + q * d) + d * (r * b + s * d));
    }
  }
  return result;
}

/** Constant velocity, with white acceleration. */
export function predict(belief: Belief, time: number): Belief {
  const elapsed = time - belief.time;
  const covariance = blockCongruence((i, j) => belief.covariance.get(i, j), [1, 0, elapsed, 1]);
  ACCELERATION.forEach((acceleration, i) => {
    const variance = (acceleration * elapsed) ** 2;
    const widen = (row: number, column: number, by: number) =>
      covariance.set(row, column, covariance.get(row, column) + by);
    widen(i, i, (variance * elapsed ** 2) / 3);
    widen(i, i + 6, (variance * elapsed) / 2);
    widen(i + 6, i, (variance * elapsed) / 2);
    widen(i + 6, i + 6, variance);
  });
  return { pose: poseAfter(belief, elapsed), twist: belief.twist, time, covariance };
}

/** One scan's iterated update. Directions the scan says nothing about stay with the prediction, and stay uncertain. */
export class Correction {
  motion: Motion;
  private readonly priorInformation: Matrix;
  private posterior: CholeskyDecomposition | undefined;

  constructor(private readonly prior: Belief) {
    this.motion = prior;
    this.priorInformation = invert(new CholeskyDecomposition(symmetric(prior.covariance)));
  }

  /** Takes a Gauss-Newton step on sums over the poses at ±duration / 2, and returns it. */
  step({ hessian, gradient }: MatchSums, duration: number, noise: number): number[] {
    const half = duration / 2;
    const { pose, twist } = this.motion;
    const information = blockCongruence((i, j) => hessian[SWEEP_UNKNOWNS * i + j], [1, -half, 1, half]).div(noise ** 2);
    const pull = Matrix.columnVector([
      ...twist.map((_, i) => gradient[i] + gradient[i + 6]),
      ...twist.map((_, i) => half * (gradient[i + 6] - gradient[i])),
    ]).div(noise ** 2);
    const strayed = [...poseError(pose, this.prior.pose), ...twist.map((rate, i) => rate - this.prior.twist[i])];
    pull.add(this.priorInformation.mmul(Matrix.columnVector(strayed)));
    this.posterior = new CholeskyDecomposition(symmetric(information.add(this.priorInformation)));
    const step = this.posterior.solve(pull).neg().getColumn(0);
    this.motion = { pose: nudge(pose, step), twist: twist.map((rate, i) => rate + step[i + 6]) };
    return step;
  }

  belief(): Belief {
    const { pose, twist } = this.motion;
    return {
      pose,
      twist,
      time: this.prior.time,
      covariance: this.posterior ? invert(this.posterior) : this.prior.covariance,
    };
  }
}

const invert = (factor: CholeskyDecomposition): Matrix => factor.solve(Matrix.eye(SWEEP_UNKNOWNS));
