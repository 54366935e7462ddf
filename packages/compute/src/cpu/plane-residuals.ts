import type { Spline } from '@rigcal/geometry';
import { CUTOFF_STDS } from '../constants';
import type { Counters } from '../counters';
import { BAND_WIDTH, packControls, packPlanes, PLANE_STRIDE, PLANE_SUMS } from '../plane-residuals';
import type { Plane, PlaneEquations, PlaneObservations, PlaneResiduals } from '../plane-residuals';
import { addToControls, addToPlanes, alongControls, alongPlanes } from './row-products';
import { ROW_STRIDE, splineRow } from './spline-row';

const RESIDUAL = ROW_STRIDE - 1;

/** Adds the outer products of a segment's rows to the band, four points at a pass to spare loads and stores. */
// prettier-ignore
function addSegment(rows: Float64Array, from: number, to: number, unknown: number, { band, gradient }: PlaneEquations): void {
  const blank = rows.length - ROW_STRIDE;
  for (let point = from; point < to; point += 4) {
    const a = ROW_STRIDE * point;
    const b = point + 1 < to ? a + ROW_STRIDE : blank;
    const c = point + 2 < to ? a + 2 * ROW_STRIDE : blank;
    const d = point + 3 < to ? a + 3 * ROW_STRIDE : blank;
    for (let i = 0; i < BAND_WIDTH; i++) {
      const ai = rows[a + i], bi = rows[b + i], ci = rows[c + i], di = rows[d + i];
      const line = BAND_WIDTH * (unknown + i + 1) - 1 - i;
      for (let j = 0; j <= i; j++) band[line + j] += ai * rows[a + j] + bi * rows[b + j] + ci * rows[c + j] + di * rows[d + j];
      gradient[unknown + i] += ai * rows[a + RESIDUAL] + bi * rows[b + RESIDUAL] + ci * rows[c + RESIDUAL] + di * rows[d + RESIDUAL];
    }
  }
}

export class HostPlaneResiduals implements PlaneResiduals {
  /** One row for each point, and a blank one. */
  private readonly rows: Float64Array;
  /** Room for a number for each point. */
  private readonly values: Float64Array;
  private readonly segments: number;

  constructor(
    private readonly observations: PlaneObservations,
    private readonly counters: Counters,
  ) {
    this.rows = new Float64Array(ROW_STRIDE * (observations.planeOf.length + 1));
    this.values = new Float64Array(observations.planeOf.length);
    this.segments = observations.segmentStarts.length - 1;
  }

  async linearize(spline: Spline, planes: readonly Plane[]): Promise<PlaneEquations> {
    const { segmentStarts, planeOf } = this.observations;
    const unknowns = 6 * spline.controls.length;
    const equations = {
      band: new Float64Array(BAND_WIDTH * unknowns),
      gradient: new Float64Array(unknowns),
      planeSums: new Float64Array(PLANE_SUMS * planes.length),
    };
    const [controls, packedPlanes] = [packControls(spline), packPlanes(planes)];
    for (let segment = 0; segment < this.segments; segment++) {
      this.weighRows(controls, segment, packedPlanes, equations.planeSums);
      addSegment(this.rows, segmentStarts[segment], segmentStarts[segment + 1], 6 * segment, equations);
    }
    this.counters.plane_residuals += planeOf.length;
    return equations;
  }

  private weighRows(controls: Float64Array, segment: number, planes: Float64Array, planeSums: Float64Array): void {
    const { points, planeOf, segmentStarts } = this.observations;
    const { rows } = this;
    const row = new Float64Array(ROW_STRIDE);
    for (let point = segmentStarts[segment]; point < segmentStarts[segment + 1]; point++) {
      const plane = PLANE_STRIDE * planeOf[point];
      splineRow(controls, segment, points, point, planes, plane, row);
      const relative = (row[RESIDUAL] * planes[plane + 12]) / CUTOFF_STDS;
      const closeness = relative * relative < 1 ? 1 - relative * relative : 0;
      const factor = closeness * planes[plane + 12];
      for (let k = 0; k < ROW_STRIDE; k++) rows[ROW_STRIDE * point + k] = row[k] *= factor;
      let at = PLANE_SUMS * planeOf[point];
      for (let i = BAND_WIDTH; i < ROW_STRIDE; i++)
        for (let j = BAND_WIDTH; j <= i; j++) planeSums[at++] += row[i] * row[j];
      planeSums[at] += closeness * closeness * closeness;
    }
  }

  /** A segment's rows fit the processor's cache, so every pass over one is made before the next. */
  private eachSegment(pass: (from: number, to: number, firstUnknown: number) => void): void {
    const { segmentStarts } = this.observations;
    for (let segment = 0; segment < this.segments; segment++)
      pass(segmentStarts[segment] | 0, segmentStarts[segment + 1] | 0, 6 * segment);
  }

  async toPlanes(controlStep: Float64Array): Promise<Float64Array> {
    const { rows, values } = this;
    const { planeOf, planeCount } = this.observations;
    const product = new Float64Array(3 * planeCount);
    this.eachSegment((from, to, first) => {
      alongControls(rows, from, to, controlStep, first, values);
      addToPlanes(rows, from, to, values, planeOf, product);
    });
    return product;
  }

  async toControls(planeStep: Float64Array): Promise<Float64Array> {
    const { rows, values } = this;
    const product = new Float64Array(6 * (this.segments + 3));
    this.eachSegment((from, to, first) => {
      alongPlanes(rows, from, to, planeStep, this.observations.planeOf, values);
      addToControls(rows, from, to, values, first, product);
    });
    return product;
  }

  async changes(controlStep: Float64Array, planeStep: Float64Array): Promise<Float32Array> {
    const { rows, values } = this;
    const changes = new Float32Array(values.length);
    const byPlanes = new Float64Array(values.length);
    this.eachSegment((from, to, first) => {
      alongControls(rows, from, to, controlStep, first, values);
      alongPlanes(rows, from, to, planeStep, this.observations.planeOf, byPlanes);
      for (let point = from; point < to; point++) changes[point] = values[point] + byPlanes[point];
    });
    return changes;
  }

  async residuals(): Promise<Float32Array> {
    const residuals = new Float32Array(this.values.length);
    for (let point = 0; point < residuals.length; point++) residuals[point] = this.rows[ROW_STRIDE * point + RESIDUAL];
    return residuals;
  }

  [Symbol.dispose](): void {
    // The garbage collector frees host memory.
  }
}
