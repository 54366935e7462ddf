import { nudge, poseError } from '@rigcal/geometry';
import { IGNORANCE, type Belief, type Motion } from './motion-filter';
import { blend, inverse, times, zeros, type Square } from './square';
import type { SweepEquations } from './sweep-equations';

const LEAST_INFORMATION = inverse(IGNORANCE);

/** One scan's iterated update. Directions the scan says nothing about stay with the prediction, and stay uncertain. */
export class Correction {
  motion: Motion;
  private readonly priorInformation: Square;
  private measured = zeros();

  constructor(private readonly prior: Belief) {
    this.motion = prior;
    this.priorInformation = blend(1, inverse(prior.covariance), 1, LEAST_INFORMATION);
  }

  /** The Gauss-Newton step. The hold keeps a direction of great doubt from soaking up the others' errors. */
  stepFor({ information, pull, hold }: SweepEquations): number[] {
    const { pose, twist } = this.motion;
    const anchor = hold ? blend(1, this.priorInformation, 1, hold) : this.priorInformation;
    const strayed = [...poseError(pose, this.prior.pose), ...twist.map((rate, i) => rate - this.prior.twist[i])];
    const descent = times(anchor, strayed).map((back, i) => -back - pull[i]);
    this.measured = information;
    return times(inverse(blend(1, information, 1, anchor)), descent);
  }

  take(step: readonly number[]): void {
    const { pose, twist } = this.motion;
    this.motion = { pose: nudge(pose, step), twist: twist.map((rate, i) => rate + step[i + 6]) };
  }

  belief(): Belief {
    const { pose, twist } = this.motion;
    return { ...this.prior, pose, twist, covariance: inverse(blend(1, this.measured, 1, this.priorInformation)) };
  }
}
