import {
  addScaled,
  combine3,
  cross,
  dot,
  expRotation,
  leastBy,
  meanVector,
  median,
  multiplyQuat,
  nearestRotation,
  norm,
  principalAxes,
  range,
  rotate,
  scale,
  solveVector,
  subtract,
  sum,
  vec3At,
} from '@rigcal/geometry';
import type { Mat3, Quat, Vec3 } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';

/** One vector as two sensors see it: R · sensor = reference + Σ columnsₖ · unknownₖ. */
export interface VectorPair {
  readonly reference: Vec3;
  readonly sensor: Vec3;
  readonly columns?: readonly Vec3[];
}

interface MotionProblem {
  /** Rotations over short spans. */
  readonly turns: readonly VectorPair[];
  /** Displacements or accelerations, which involve the further unknowns. */
  readonly moves: readonly VectorPair[];
  /** Vectors that settle the rotation roughly when the rig never turns. */
  readonly headings: readonly VectorPair[];
  /** The prior standard deviation of each further unknown. */
  readonly spreads: readonly number[];
}

const REWEIGHTINGS = 6;
/** Holds (cos ψ, sin ψ) on the unit circle, once a first pass has shown where. */
const CIRCLE_STIFFNESS = 1e12;

function outerSum(pairs: readonly VectorPair[], weights: readonly number[]): Mat3 {
  const total = new Float64Array(9);
  pairs.forEach(({ reference, sensor }, pair) => {
    for (let i = 0; i < 3; i++)
      for (let j = 0; j < 3; j++) total[3 * i + j] += weights[pair] * reference[i] * sensor[j];
  });
  return Array.from(total);
}

const typicalOf = (errors: readonly number[]): number => Math.max(median(errors), 1e-4);

/** Cauchy weights over the variance, both read from the errors themselves. */
function weigh(errors: readonly number[]): number[] {
  const typical = typicalOf(errors);
  return errors.map((error) => 1 / (typical ** 2 + (error / 2) ** 2));
}

function roughRotation(groups: readonly (readonly VectorPair[])[]): Quat {
  let rotation: Quat | undefined;
  for (let pass = 0; pass < REWEIGHTINGS; pass++) {
    const sums = groups.map((pairs) => {
      const errors = pairs.map(({ reference, sensor }) =>
        rotation ? norm(subtract(reference, rotate(rotation, sensor))) : Math.abs(norm(reference) - norm(sensor)),
      );
      return outerSum(pairs, weigh(errors));
    });
    rotation = nearestRotation(sums.reduce((a, b) => combine3(1, a, 1, b)));
  }
  return rotation as Quat;
}

/** Rows that are linear in cos ψ, sin ψ and the further unknowns, where ψ is a further turn about `axis`. */
function linearRows(
  { reference, sensor, columns = [] }: VectorPair,
  rough: Quat,
  axis: Vec3,
): { columns: Vec3[]; target: Vec3 } {
  const seen = rotate(rough, sensor);
  const along = scale(axis, dot(axis, seen));
  return {
    columns: [subtract(seen, along), cross(axis, seen), ...columns.map((column) => scale(column, -1))],
    target: subtract(reference, along),
  };
}

type Rows = readonly ReturnType<typeof linearRows>[];

const errorsOf = (rows: Rows, solution: readonly number[]): number[] =>
  rows.map(({ columns, target }) =>
    norm(columns.reduce((rest, column, k) => addScaled(rest, column, -solution[k]), target)),
  );

/** One pass of reweighted least squares. Without stiffness, (cos ψ, sin ψ) may leave the circle and so cross it. */
function refit(
  groups: readonly Rows[],
  prior: readonly number[],
  [cosine, sine, ...rest]: readonly number[],
  stiffness: number,
): number[] {
  const angle = Math.atan2(sine, cosine);
  const heading = prior.map((_, index) => [Math.cos(angle), Math.sin(angle)][index] ?? 0);
  const information = heading.map((a, i) => heading.map((b, j) => stiffness * a * b + (i === j ? prior[i] : 0)));
  const pull = heading.map((value) => (stiffness + 1) * value);
  for (const rows of groups) {
    const weights = weigh(errorsOf(rows, [...heading.slice(0, 2), ...rest]));
    rows.forEach(({ columns, target }, row) => {
      for (let i = 0; i < columns.length; i++) {
        pull[i] += weights[row] * dot(columns[i], target);
        for (let j = 0; j < columns.length; j++) information[i][j] += weights[row] * dot(columns[i], columns[j]);
      }
    });
  }
  return solveVector(new Matrix(information), pull);
}

/**
 * Hand-eye alignment in closed form. The turns fix the rotation up to a turn about their main axis, which on flat
 * ground is their only one. That turn and the further unknowns then enter the equations linearly.
 */
export function alignMotions({ turns, moves, headings, spreads }: MotionProblem): {
  rotation: Quat;
  unknowns: number[];
} {
  const rough = roughRotation([turns, headings]);
  const spread = outerSum(
    turns.map(({ reference }) => ({ reference, sensor: reference })),
    turns.map(() => 1),
  );
  const axis = vec3At(principalAxes(Matrix.from1DArray(3, 3, spread))[2].direction);
  const groups = [turns, moves].map((pairs) => pairs.map((pair) => linearRows(pair, rough, axis)));
  const prior = [1, 1, ...spreads.map((value) => 1 / value ** 2)];
  const free = refit(groups, prior, [1, ...prior.slice(1).fill(0)], 0);
  // Under a gentle drive the opposite heading, with another lever arm, fits nearly as well and holds the iteration.
  const candidates = [1, -1].map((sign) =>
    range(REWEIGHTINGS - 1).reduce(
      (solution) => refit(groups, prior, solution, CIRCLE_STIFFNESS),
      free.map((value, index) => (index < 2 ? sign * value : value)),
    ),
  );
  const [cosine, sine, ...unknowns] = leastBy(candidates, (solution) =>
    sum(groups.map((rows) => rows.length * Math.log(typicalOf(errorsOf(rows, solution))))),
  );
  return { rotation: multiplyQuat(expRotation(scale(axis, Math.atan2(sine, cosine))), rough), unknowns };
}

/** The same pairs, less each side's mean, which removes a bias. */
export function centred(pairs: readonly VectorPair[]): VectorPair[] {
  const centre = (side: 'reference' | 'sensor') => meanVector(pairs.map((pair) => pair[side]));
  const [reference, sensor] = [centre('reference'), centre('sensor')];
  return pairs.map((pair) => ({
    reference: subtract(pair.reference, reference),
    sensor: subtract(pair.sensor, sensor),
  }));
}
