export const SWEEP_UNKNOWNS = 12;
/** A calibration's seven axes, then its drift. */
export const MOUNT_UNKNOWNS = 8;

/** Sums over points of a residual r, its derivatives J and its robust weight w. */
export interface MatchSums {
  /** Σ w JᵀJ, square and row-major. */
  readonly hessian: Float64Array;
  /** Σ w Jᵀr */
  readonly gradient: Float64Array;
  readonly count: number;
  /** Points whose nearest map point is within reach and has a plane. */
  readonly matched: number;
  /** Matched points within the cutoff. */
  readonly inliers: number;
  /** Σ w */
  readonly weight: number;
  /** Σ w r² */
  readonly squares: number;
  /** Σ (1 − (r / cutoff)²)³ over inliers: one for a point on its plane, falling to none at the cutoff. */
  readonly support: number;
}

/** Backends pack sums as the Hessian's lower triangle by rows, the gradient, then the five totals from `matched` on. */
export const packedLength = (unknowns: number): number => (unknowns * (unknowns + 3)) / 2 + 5;

/** Room for so many Hessians and gradients. Thousands of trials unpack much faster into one allocation. */
export const roomForSums = (unknowns: number, trials: number): ArrayBuffer =>
  new ArrayBuffer(8 * unknowns * (unknowns + 1) * trials);

export function unpackSums(
  packed: ArrayLike<number>,
  unknowns: number,
  count: number,
  room = roomForSums(unknowns, 1),
  trial = 0,
): MatchSums {
  const hessian = new Float64Array(room, 8 * unknowns * (unknowns + 1) * trial, unknowns * unknowns);
  const gradient = new Float64Array(room, hessian.byteOffset + hessian.byteLength, unknowns);
  let at = 0;
  for (let row = 0; row < unknowns; row++) {
    for (let column = 0; column <= row; column++) {
      hessian[row * unknowns + column] = hessian[column * unknowns + row] = packed[at++];
    }
  }
  for (let row = 0; row < unknowns; row++) gradient[row] = packed[at++];
  const [matched, inliers, weight, squares, support] = [0, 1, 2, 3, 4].map((k) => packed[at + k]);
  return { hessian, gradient, count, matched, inliers, weight, squares, support };
}

/** Of trials of a mount. */
export function totalOf(parts: readonly MatchSums[]): MatchSums {
  const total = { ...unpackSums(new Float64Array(packedLength(MOUNT_UNKNOWNS)), MOUNT_UNKNOWNS, 0) };
  for (const part of parts) {
    for (let i = 0; i < total.hessian.length; i++) total.hessian[i] += part.hessian[i];
    for (let i = 0; i < total.gradient.length; i++) total.gradient[i] += part.gradient[i];
    total.count += part.count;
    total.matched += part.matched;
    total.inliers += part.inliers;
    total.weight += part.weight;
    total.squares += part.squares;
    total.support += part.support;
  }
  return total;
}

/** The share of Gaussian noise's variance that survives weighting by the biweight at its usual cutoff. */
export const WEIGHTED_VARIANCE = 0.828;

/** The standard deviation of the inliers' distances. */
export const noiseOf = ({ squares, weight }: MatchSums): number =>
  weight > 0 ? Math.sqrt(squares / weight / WEIGHTED_VARIANCE) : Infinity;
