import { cross, leastBy, principalAxes, range, vec3At } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES, perAxis } from './axes';
import type { Evidence } from './schema';
import {
  CONTROL_MARGIN,
  CROSS_CHECK_STDS,
  FREE_ANGLE,
  FREE_SHIFT,
  GUESS_SPREAD,
  UNCHECKED_STEPS,
  UNINFORMED,
} from './thresholds';

const square = (values: readonly number[]): Matrix => Matrix.from1DArray(AXES.length, AXES.length, values);

/** How far a control's lesser rise stands out of chance. */
export const controlMargin = ({ forward, backward, scatter }: Evidence['controls'][number]): number =>
  Math.min(forward, backward) / scatter;

/** Each axis takes the largest of its marginal and jackknife stds, and keeps its correlations. */
function widened({ marginal_covariance, inherited_covariance, jackknife }: Evidence): Matrix {
  const marginal = square(marginal_covariance);
  const factors = marginal
    .diag()
    .map((variance, axis) => Math.max(1, ...jackknife.map(({ std }) => std[axis] / Math.sqrt(variance))));
  const own = marginal.mulRowVector(factors).mulColumnVector(factors);
  return inherited_covariance ? own.add(square(inherited_covariance)) : own;
}

/** Where sound routes disagree by more than they should, something that neither models is at work. */
const unexplainedGaps = ({ cross_checks = [] }: Evidence): number[] =>
  AXES.map((_, axis) =>
    Math.max(0, ...cross_checks.map(({ gap, std }) => Math.abs(gap[axis]) - CROSS_CHECK_STDS * std[axis])),
  );

/**
 * An angle that nothing pins down may swing the sensor round a distant axis, as when a rig only turns on the spot. A
 * covariance holds just the tangent of that circle, and would leave the way toward its centre looking measured.
 */
function withArcs(covariance: Matrix): Matrix {
  const [shifts, turns] = [
    [0, 1, 2],
    [3, 4, 5],
  ];
  const free = principalAxes(covariance.selection(turns, turns)).filter(({ value }) => value > FREE_ANGLE ** 2);
  const arcs = free.flatMap(({ value, direction }) => {
    const tangent = vec3At(
      covariance.selection(shifts, turns).mmul(Matrix.columnVector(direction)).div(value).getColumn(0),
    );
    return [
      [...tangent, ...direction, 0],
      [...cross(vec3At(direction), tangent), 0, 0, 0, 0],
    ];
  });
  return arcs.reduce((total, arc) => total.add(Matrix.columnVector(arc).mmul(Matrix.rowVector(arc))), covariance);
}

/** A shift that nothing pins down is as uncertain as the guess, and so, in proportion, is each axis that it touches. */
function withSlides(covariance: Matrix): Matrix {
  const free = principalAxes(covariance.subMatrix(0, 2, 0, 2)).filter(({ value }) => value > FREE_SHIFT ** 2);
  const slides = free.map(({ value, direction }) => {
    const slide = covariance
      .subMatrix(0, AXES.length - 1, 0, 2)
      .mmul(Matrix.columnVector(direction))
      .div(value);
    return slide.mmul(slide.transpose()).mul(Math.max(0, GUESS_SPREAD ** 2 - value));
  });
  return slides.reduce((total, slide) => total.add(slide), covariance);
}

/**
 * Noise in a map or a trajectory looks like information to the normal equations but cannot make a control score
 * worse. So where a control falls short of `margin`, the estimate may lie anywhere along its direction.
 */
function covarianceTrusting(evidence: Evidence, margin: number): Matrix {
  const covariance = widened(evidence);
  for (const { axis, step } of evidence.controls.filter((control) => !(controlMargin(control) >= margin))) {
    const index = AXES.indexOf(axis);
    const variance = covariance.get(index, index);
    const missing = (UNCHECKED_STEPS * step) ** 2 - variance;
    const direction = covariance.getColumnVector(index).div(variance);
    if (missing > 0) covariance.add(direction.mmul(direction.transpose()).mul(missing));
  }
  return withSlides(withArcs(covariance)).add(Matrix.diag(unexplainedGaps(evidence).map((gap) => gap ** 2)));
}

export const reportedCovariance = (evidence: Evidence): Matrix => covarianceTrusting(evidence, CONTROL_MARGIN);

/** Unit vectors, within the given axes, along which the data says next to nothing. Even a faint control is better than a guess. */
export function uninformedDirections(evidence: Evidence, axes: readonly number[]): number[][] {
  if (axes.length === 0) return [];
  const covariance = covarianceTrusting(evidence, CONTROL_MARGIN / 2);
  const scales = axes.map((axis) => perAxis(evidence.limits)[axis]);
  return principalAxes(covariance.selection(axes, axes).divRowVector(scales).divColumnVector(scales))
    .filter(({ value }) => value > UNINFORMED ** 2)
    .map(({ direction }) => {
      const vector = range(AXES.length).map((axis) =>
        axes.includes(axis) ? direction[axes.indexOf(axis)] * scales[axes.indexOf(axis)] : 0,
      );
      const largest = leastBy(vector, (value) => -Math.abs(value));
      return vector.map((value) => value / (Math.sign(largest) * Math.hypot(...vector)) + 0);
    });
}
