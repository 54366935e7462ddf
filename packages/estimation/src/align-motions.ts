import {
  addScaled,
  combine3,
  cross,
  dot,
  expRotation,
  median,
  multiplyQuat,
  nearestRotation,
  norm,
  principalAxes,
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

/** Cauchy weights over the variance, both read from the errors themselves. */
function weigh(errors: readonly number[]): number[] {
  const typical = Math.max(median(errors), 1e-4);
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
  let solution = prior.map((_, index): number => (index === 0 ? 1 : 0));
  for (let pass = 0; pass < REWEIGHTINGS; pass++) {
    const angle = Math.atan2(solution[1], solution[0]);
    const heading = prior.map((_, index) => [Math.cos(angle), Math.sin(angle)][index] ?? 0);
    solution = [...heading.slice(0, 2), ...solution.slice(2)];
    const stiffness = pass === 0 ? 0 : CIRCLE_STIFFNESS;
    const information = heading.map((a, i) => heading.map((b, j) => stiffness * a * b + (i === j ? prior[i] : 0)));
    const pull = heading.map((value) => (stiffness + 1) * value);
    for (const rows of groups) {
      const weights = weigh(
        rows.map(({ columns, target }) =>
          norm(columns.reduce((rest, column, k) => addScaled(rest, column, -solution[k]), target)),
        ),
      );
      rows.forEach(({ columns, target }, row) => {
        for (let i = 0; i < columns.length; i++) {
          pull[i] += weights[row] * dot(columns[i], target);
          for (let j = 0; j < columns.length; j++) information[i][j] += weights[row] * dot(columns[i], columns[j]);
        }
      });
    }
    solution = solveVector(new Matrix(information), pull);
  }
  const [cosine, sine, ...unknowns] = solution;
  return { rotation: multiplyQuat(expRotation(scale(axis, Math.atan2(sine, cosine))), rough), unknowns };
}

/** The same pairs, less each side's mean, which removes a bias. */
export function centred(pairs: readonly VectorPair[]): VectorPair[] {
  const centre = (side: 'reference' | 'sensor') =>
    vec3At([0, 1, 2].map((k) => sum(pairs.map((pair) => pair[side][k])) / pairs.length));
  const [reference, sensor] = [centre('reference'), centre('sensor')];
  return pairs.map((pair) => ({
    reference: subtract(pair.reference, reference),
    sensor: subtract(pair.sensor, sensor),
  }));
}
