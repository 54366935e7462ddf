import { tangents, toMatrix, type Spline, type Vec3 } from '@rigcal/geometry';
import { put } from './put';

/** Returns of the sensor that a spline carries, each assigned to a plane, sorted by spline segment. */
export interface PlaneObservations {
  /** x, y, z in the sensor's frame, and the fraction of its segment at which each was taken. */
  readonly points: Float32Array;
  readonly planeOf: Uint32Array;
  readonly planeCount: number;
  /** Where each segment's points start, and their total at the end. */
  readonly segmentStarts: Uint32Array;
}

/** Its three unknowns tilt the normal toward each of its `tangents`, then move the centre along the normal. */
export interface Plane {
  readonly normal: Vec3;
  readonly centre: Vec3;
  /** The standard deviation of its points' distances. */
  readonly noise: number;
}

/** A residual touches four controls of six unknowns, so a row of the normal matrix reaches 23 columns each way. */
export const BAND_WIDTH = 24;
export const PLANE_SUMS = 11;

/**
 * With each residual r = normal · (spline(t) · p − centre) / noise, its derivatives A by a nudge of each control
 * and B by each plane, and all three scaled by the root of the biweight at CUTOFF_STDS.
 */
export interface PlaneEquations {
  /** The lower half of the seven-block band AᵀA: element (i, j) for i − 24 < j ≤ i is at 24 · i + 23 − (i − j). */
  readonly band: Float64Array;
  /** Aᵀr */
  readonly gradient: Float64Array;
  /** For each plane: the lower triangle of BᵀB by rows (6), Bᵀr (3), Σ r², and Σ (1 − (r / cutoff)²)³ over inliers. */
  readonly planeSums: Float64Array;
}

/** A and B stay on the backend. The products refer to the latest linearisation. */
export interface PlaneResiduals extends Disposable {
  linearize(spline: Spline, planes: readonly Plane[]): Promise<PlaneEquations>;
  /** BᵀA · controlStep */
  toPlanes(controlStep: Float64Array): Promise<Float64Array>;
  /** AᵀB · planeStep */
  toControls(planeStep: Float64Array): Promise<Float64Array>;
  /** A · controlStep + B · planeStep, a number for each point. */
  changes(controlStep: Float64Array, planeStep: Float64Array): Promise<Float32Array>;
  /** r, a number for each point. */
  residuals(): Promise<Float32Array>;
}

export const CONTROL_STRIDE = 24;
export const PLANE_STRIDE = 13;

/** For each control: position (3), rotation matrix (9), and its link to the next: turn (3) and slope (9). */
export function packControls({ controls, links }: Spline): Float64Array {
  const packed = new Float64Array(CONTROL_STRIDE * controls.length);
  controls.forEach(({ translation, rotation }, index) => {
    put(packed, CONTROL_STRIDE * index, translation);
    put(packed, CONTROL_STRIDE * index + 3, toMatrix(rotation));
  });
  links.forEach(({ turn, slope }, index) => {
    put(packed, CONTROL_STRIDE * index + 12, turn);
    put(packed, CONTROL_STRIDE * index + 15, slope);
  });
  return packed;
}

/** For each plane: normal, centre, both tangents, and 1 / noise. */
export function packPlanes(planes: readonly Plane[]): Float64Array {
  const packed = new Float64Array(PLANE_STRIDE * planes.length);
  planes.forEach(({ normal, centre, noise }, index) => {
    const at = PLANE_STRIDE * index;
    const [first, second] = tangents(normal);
    put(packed, at, normal);
    put(packed, at + 3, centre);
    put(packed, at + 6, first);
    put(packed, at + 9, second);
    packed[at + 12] = 1 / noise;
  });
  return packed;
}
