import { anchorTerms, type Anchor, type Calibration, type PoseFix } from '@rigcal/estimation';
import {
  addScaled,
  add,
  combine3,
  IDENTITY3,
  inverseLeftJacobian,
  multiply3,
  rotationError,
  scale3,
} from '@rigcal/geometry';
import { splinePose, subtract, transpose3, vec3At, type Spline, type Vec3 } from '@rigcal/geometry';
import { motionAt, putControls, sensitivityOf } from './kinematics';
import type { Rows } from './rows';

/** In m/s² and rad/s². So loose that it only shapes the spline where no sensor does. */
const ACCELERATION_SPREAD = 20;
const POSE_KNEES: Vec3 = [3, 3, 3];

export const thrice = (value: number): Vec3 => [value, value, value];

/** Two triples for each control but the outermost two. */
export function addSmoothness(rows: Rows, { controls, links, spacing }: Spline): void {
  const spread = thrice(ACCELERATION_SPREAD * spacing ** 2);
  for (let first = 0; first + 2 < controls.length; first++) {
    const ends = add(controls[first].translation, controls[first + 2].translation);
    rows.begin(addScaled(ends, controls[first + 1].translation, -2), spread);
    for (let control = 0; control < 3; control++) rows.putDiagonal(6 * (first + control), control === 1 ? -2 : 1);
    const [early, late] = [links[first], links[first + 1]];
    rows.begin(subtract(late.turn, early.turn), spread);
    rows.putBlock(6 * first + 3, early.slope);
    rows.putBlock(6 * first + 9, combine3(-1, early.slope, -1, late.slope));
    rows.putBlock(6 * first + 15, late.slope);
  }
}

/** Two triples. */
export function addPoseFix(rows: Rows, spline: Spline, { time, pose, stds }: PoseFix): void {
  const motion = motionAt(spline, time);
  const { translation, rotation } = splinePose(spline, time);
  rows.begin(subtract(translation, pose.translation), vec3At(stds), POSE_KNEES);
  const shifts = motion.weights.map((weight) => scale3(IDENTITY3, weight));
  putControls(rows, spline, motion.segment, { together: IDENTITY3, links: shifts });

  const turnError = rotationError(rotation, pose.rotation);
  const byWorldTurn = inverseLeftJacobian(turnError);
  const byBodyTurn = multiply3(byWorldTurn, transpose3(motion.toBody));
  const turns = sensitivityOf(spline, motion).turnBy.map((block) => multiply3(byBodyTurn, block));
  rows.begin(turnError, vec3At(stds, 3), POSE_KNEES);
  putControls(rows, spline, motion.segment, undefined, { together: byWorldTurn, links: turns });
}

/** Starts a triple that holds a single residual. */
export const beginOne = (rows: Rows, residual: number, spread: number): void =>
  rows.begin([residual, 0, 0], thrice(spread));

/** A triple for each unknown. */
export function addAnchor(rows: Rows, calibration: Calibration, anchor: Anchor, column: number): void {
  anchorTerms(calibration, anchor).forEach(({ strayed, spread }, k) => {
    beginOne(rows, strayed, spread);
    rows.put(column + k, 1, 0, 0);
  });
}
