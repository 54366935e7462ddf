import {
  add,
  addCross3,
  addScaled,
  conjugate,
  apply3,
  blendPositions,
  combine3,
  cross,
  cumulativeWeights,
  expRotation,
  IDENTITY3,
  leftJacobian,
  locate,
  multiply3,
  scale,
  scale3,
  skew,
  toMatrix,
  ZERO,
} from '@rigcal/geometry';
import type { Mat3, Spline, Vec3 } from '@rigcal/geometry';
import type { Rows } from './rows';

/** A derivative by the turn of each of a segment's three links. */
type ByLinks = readonly Mat3[];

/** The angular motion on entering one link of a segment, in the frame that it leads to, and on leaving it. */
interface Passage {
  readonly back: Mat3;
  readonly carriedRate: Vec3;
  readonly carriedChange: Vec3;
  readonly rate: Vec3;
  readonly rateChange: Vec3;
}

/** The spline's motion at one time. Angular quantities are in the moving frame, linear ones in the world's. */
export interface Motion {
  readonly segment: number;
  readonly fraction: number;
  /** R_body_world */
  readonly toBody: Mat3;
  readonly rate: Vec3;
  readonly rateChange: Vec3;
  readonly acceleration: Vec3;
  /** Each link's weight, and its first two derivatives by time. */
  readonly weights: Vec3;
  readonly speeds: Vec3;
  readonly accelerations: Vec3;
  readonly passages: readonly Passage[];
}

/** How a motion changes with time, and with its links. */
export interface Sensitivity {
  readonly rateJerk: Vec3;
  readonly jerk: Vec3;
  /** Of the orientation, as a turn about the moving frame's axes. */
  readonly turnBy: ByLinks;
  readonly rateBy: ByLinks;
  readonly rateChangeBy: ByLinks;
}

/** Carries the angular velocity and its change through the segment's links, one after another. */
export function motionAt(spline: Spline, time: number): Motion {
  const { segment, fraction } = locate(spline, time);
  const pace = 1 / spline.spacing;
  const weights = cumulativeWeights(fraction, 0);
  const speeds = scale(cumulativeWeights(fraction, 1), pace);
  const accelerations = scale(cumulativeWeights(fraction, 2), pace * pace);
  let toBody = toMatrix(conjugate(spline.controls[segment].rotation));
  let rate = ZERO;
  let rateChange = ZERO;
  const passages = [];
  for (let j = 0; j < 3; j++) {
    const { turn } = spline.links[segment + j];
    const back = toMatrix(expRotation(scale(turn, -weights[j])));
    const carriedRate = apply3(back, rate);
    const carriedChange = apply3(back, rateChange);
    toBody = multiply3(back, toBody);
    rate = addScaled(carriedRate, turn, speeds[j]);
    rateChange = addScaled(addScaled(carriedChange, turn, accelerations[j]), cross(rate, turn), speeds[j]);
    passages.push({ back, carriedRate, carriedChange, rate, rateChange });
  }
  const acceleration = blendPositions(spline, segment, accelerations, ZERO);
  return { segment, fraction, toBody, rate, rateChange, acceleration, weights, speeds, accelerations, passages };
}

export function sensitivityOf(spline: Spline, motion: Motion): Sensitivity {
  const { segment, fraction, weights, speeds, accelerations, passages } = motion;
  const jerks = scale(cumulativeWeights(fraction, 3), 1 / (spline.spacing * spline.spacing * spline.spacing));
  let rateJerk = ZERO;
  const turnBy: Mat3[] = [];
  const rateBy: Mat3[] = [];
  const rateChangeBy: Mat3[] = [];
  for (let j = 0; j < 3; j++) {
    const { turn } = spline.links[segment + j];
    const { back, carriedRate, carriedChange, rate, rateChange } = passages[j];
    const swing = scale(turn, speeds[j]);
    const twisting = addScaled(scale(rate, accelerations[j]), add(rateChange, carriedChange), speeds[j]);
    rateJerk = add(addScaled(apply3(back, rateJerk), turn, jerks[j]), cross(twisting, turn));
    for (let k = 0; k < j; k++) {
      turnBy[k] = multiply3(back, turnBy[k]);
      rateBy[k] = multiply3(back, rateBy[k]);
      rateChangeBy[k] = addCross3(multiply3(back, rateChangeBy[k]), -1, swing, rateBy[k]);
    }
    turnBy.push(scale3(leftJacobian(scale(turn, -weights[j])), weights[j]));
    rateBy.push(addCross3(scale3(IDENTITY3, speeds[j]), 1, carriedRate, turnBy[j]));
    const direct = combine3(accelerations[j], IDENTITY3, speeds[j], skew(rate));
    rateChangeBy.push(addCross3(addCross3(direct, 1, carriedChange, turnBy[j]), -1, swing, rateBy[j]));
  }
  return { rateJerk, jerk: blendPositions(spline, segment, jerks, ZERO), turnBy, rateBy, rateChangeBy };
}

/** A three-vector's derivative by the shifts, or by the turns, of a segment's controls. */
export interface Pull {
  /** By moving all four controls alike, which leaves the links as they are. */
  readonly together: Mat3;
  readonly links: ByLinks;
}

const shareOf = ({ together, links }: Pull, control: number): Mat3 =>
  control === 3 ? links[2] : combine3(1, control === 0 ? together : links[control - 1], -1, links[control]);

/** Hands each link's derivative to the controls at its ends. */
export function putControls(rows: Rows, spline: Spline, segment: number, shift?: Pull, turn?: Pull): void {
  const aboutWorld = turn && {
    together: turn.together,
    links: turn.links.map((derivative, j) => multiply3(derivative, spline.links[segment + j].slope)),
  };
  for (let control = 0; control < 4; control++) {
    if (shift) rows.putBlock(6 * (segment + control), shareOf(shift, control));
    if (aboutWorld) rows.putBlock(6 * (segment + control) + 3, shareOf(aboutWorld, control));
  }
}
