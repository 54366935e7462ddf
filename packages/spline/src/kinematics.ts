import {
  add,
  addScaled,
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
  transpose3,
  ZERO,
} from '@rigcal/geometry';
import type { Mat3, Spline, Vec3 } from '@rigcal/geometry';

/** A derivative by the turn of each of a segment's three links. */
export type ByLinks = readonly Mat3[];

/** The spline's motion at one time. Angular quantities are in the moving frame, linear ones in the world's. */
export interface Kinematics {
  readonly segment: number;
  readonly fraction: number;
  /** R_body_world */
  readonly toBody: Mat3;
  readonly rate: Vec3;
  readonly rateChange: Vec3;
  readonly rateJerk: Vec3;
  readonly acceleration: Vec3;
  readonly jerk: Vec3;
  /** Of the orientation, as a turn about the moving frame's axes. */
  readonly turnBy: ByLinks;
  readonly rateBy: ByLinks;
  readonly rateChangeBy: ByLinks;
}

/** Carries the angular velocity and its derivatives through the segment's links, one after another. */
export function kinematicsAt(spline: Spline, time: number): Kinematics {
  const { segment, fraction } = locate(spline, time);
  const [weights, speeds, accelerations, jerks] = ([0, 1, 2, 3] as const).map((order) =>
    scale(cumulativeWeights(fraction, order), spline.spacing ** -order),
  );
  let toBody = transpose3(toMatrix(spline.controls[segment].rotation));
  let [rate, rateChange, rateJerk] = [ZERO, ZERO, ZERO];
  const [turnBy, rateBy, rateChangeBy]: Mat3[][] = [[], [], []];
  for (let j = 0; j < 3; j++) {
    const { turn } = spline.links[segment + j];
    const back = toMatrix(expRotation(scale(turn, -weights[j])));
    const swing = skew(scale(turn, speeds[j]));
    const [carriedRate, carriedChange] = [apply3(back, rate), apply3(back, rateChange)];
    toBody = multiply3(back, toBody);
    rate = addScaled(carriedRate, turn, speeds[j]);
    rateChange = addScaled(addScaled(carriedChange, turn, accelerations[j]), cross(rate, turn), speeds[j]);
    const twisting = addScaled(scale(rate, accelerations[j]), add(rateChange, carriedChange), speeds[j]);
    rateJerk = add(addScaled(apply3(back, rateJerk), turn, jerks[j]), cross(twisting, turn));
    for (let k = 0; k < j; k++) {
      turnBy[k] = multiply3(back, turnBy[k]);
      rateBy[k] = multiply3(back, rateBy[k]);
      rateChangeBy[k] = combine3(1, multiply3(back, rateChangeBy[k]), -1, multiply3(swing, rateBy[k]));
    }
    turnBy[j] = scale3(leftJacobian(scale(turn, -weights[j])), weights[j]);
    rateBy[j] = combine3(1, multiply3(skew(carriedRate), turnBy[j]), speeds[j], IDENTITY3);
    const direct = combine3(accelerations[j], IDENTITY3, speeds[j], skew(rate));
    rateChangeBy[j] = combine3(
      1,
      combine3(1, multiply3(skew(carriedChange), turnBy[j]), 1, direct),
      -1,
      multiply3(swing, rateBy[j]),
    );
  }
  const [acceleration, jerk] = [
    blendPositions(spline, segment, accelerations, ZERO),
    blendPositions(spline, segment, jerks, ZERO),
  ];
  return { segment, fraction, toBody, rate, rateChange, rateJerk, acceleration, jerk, turnBy, rateBy, rateChangeBy };
}

/** A three-vector's derivatives by the shift and the turn of a segment's four controls, in that order. */
export type ByControls = readonly (Mat3 | undefined)[];

/**
 * Hands each link's derivative to the controls at its ends. `first` is the derivative by moving all four controls
 * alike, which leaves the links as they are.
 */
export function byControls(
  spline: Spline,
  segment: number,
  links: { shift?: ByLinks; turn?: ByLinks },
  first: { shift?: Mat3; turn?: Mat3 } = {},
): ByControls {
  const turns = links.turn?.map((derivative, j) => multiply3(derivative, spline.links[segment + j].slope));
  const share = (start: Mat3 | undefined, each: ByLinks | undefined, control: number) => {
    const [gained, lost] = [control === 0 ? start : each?.[control - 1], each?.[control]];
    return gained && lost ? combine3(1, gained, -1, lost) : (gained ?? (lost && scale3(lost, -1)));
  };
  const blocks = [];
  for (let control = 0; control < 4; control++)
    blocks.push(share(first.shift, links.shift, control), share(first.turn, turns, control));
  return blocks;
}
