import { anchorTerms, type Anchor, type Calibration, type PoseFix } from '@rigcal/estimation';
import {
  combine3,
  cumulativeWeights,
  IDENTITY3,
  inverseLeftJacobian,
  multiply3,
  poseError,
  scale3,
  splinePose,
  transpose3,
  vec3At,
} from '@rigcal/geometry';
import type { Spline } from '@rigcal/geometry';
import { byControls, kinematicsAt } from './kinematics';
import type { Rows } from './rows';

/** In m/s² and rad/s². So loose that it only shapes the spline where no sensor does. */
const ACCELERATION_SPREAD = 20;
const POSE_KNEE = 3;

/** Six rows for each control but the outermost two. */
export function addSmoothness(rows: Rows, { controls, links, spacing }: Spline): void {
  const spread = ACCELERATION_SPREAD * spacing ** 2;
  for (let first = 0; first + 2 < controls.length; first++) {
    const [early, late] = [links[first], links[first + 1]];
    const turns = [early.slope, undefined, combine3(-1, early.slope, -1, late.slope), undefined, late.slope];
    for (let axis = 0; axis < 3; axis++) {
      const position = (control: number) => controls[first + control].translation[axis];
      rows.begin(position(0) - 2 * position(1) + position(2), spread);
      [1, -2, 1].forEach((weight, control) => rows.put(6 * (first + control) + axis, weight));
      rows.begin(late.turn[axis] - early.turn[axis], spread);
      rows.putBlocks(6 * first + 3, turns, axis);
    }
  }
}

/** Six rows. */
export function addPoseFix(rows: Rows, spline: Spline, { time, pose, stds }: PoseFix): void {
  const { segment, fraction, toBody, turnBy } = kinematicsAt(spline, time);
  const errors = poseError(splinePose(spline, time), pose);
  const byWorldTurn = inverseLeftJacobian(vec3At(errors, 3));
  const byBodyTurn = multiply3(byWorldTurn, transpose3(toBody));
  const derivatives = [
    byControls(
      spline,
      segment,
      { shift: cumulativeWeights(fraction, 0).map((weight) => scale3(IDENTITY3, weight)) },
      { shift: IDENTITY3 },
    ),
    byControls(spline, segment, { turn: turnBy.map((block) => multiply3(byBodyTurn, block)) }, { turn: byWorldTurn }),
  ];
  errors.forEach((error, k) => {
    rows.begin(error, stds[k], POSE_KNEE);
    rows.putBlocks(6 * segment, derivatives[Math.floor(k / 3)], k % 3);
  });
}

/** Eight rows. */
export function addAnchor(rows: Rows, calibration: Calibration, anchor: Anchor, column: number): void {
  anchorTerms(calibration, anchor).forEach(({ strayed, spread }, k) => {
    rows.begin(strayed, spread);
    rows.put(column + k, 1);
  });
}
