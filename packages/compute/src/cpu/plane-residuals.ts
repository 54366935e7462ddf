import type { Spline } from '@rigcal/geometry';
import { CUTOFF_STDS } from '../constants';
import type { Counters } from '../counters';
import { BAND_WIDTH, packControls, packPlanes, PLANE_STRIDE, PLANE_SUMS } from '../plane-residuals';
import type { Plane, PlaneEquations, PlaneObservations, PlaneResiduals } from '../plane-residuals';
import { addToPlanes, alongControls } from './row-products';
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

  /** B · planeStep for one point. */
  private alongPlane(point: number, step: Float64Array): number {
    const at = ROW_STRIDE * point + BAND_WIDTH;
    const plane = 3 * this.observations.planeOf[point];
    return this.rows[at] * step[plane] + this.rows[at + 1] * step[plane + 1] + this.rows[at + 2] * step[plane + 2];
  }

  async toPlanes(controlStep: Float64Array): Promise<Float64Array> {
    const { rows, values } = this;
    const { planeOf, planeCount, segmentStarts } = this.observations;
    const product = new Float64Array(3 * planeCount);
    // A segment's rows fit the processor's cache, so both passes over one are made before the next.
    for (let segment = 0; segment < this.segments; segment++) {
      const [from, to] = [segmentStarts[segment] | 0, segmentStarts[segment + 1] | 0];
      alongControls(rows, from, to, controlStep, 6 * segment, values);
      addToPlanes(rows, from, to, values, planeOf, product);
    }
    return product;
  }

  async toControls(planeStep: Float64Array): Promise<Float64Array> {
    const {
      rows,
      observations: { segmentStarts },
    } = this;
    const product = new Float64Array(6 * (this.segments + 3));
    for (let segment = 0; segment < this.segments; segment++) {
      for (let point = segmentStarts[segment], end = segmentStarts[segment + 1]; point < end; point += 2) {
        const next = point + 1 < end ? point + 1 : point;
        const one = this.alongPlane(point, planeStep);
        const other = next > point ? this.alongPlane(next, planeStep) : 0;
        for (let k = 0; k < BAND_WIDTH; k++) {
          product[6 * segment + k] += one * rows[ROW_STRIDE * point + k] + other * rows[ROW_STRIDE * next + k];
        }
      }
    }
    return product;
  }

  async changes(controlStep: Float64Array, planeStep: Float64Array): Promise<Float32Array> {
    const { rows, values } = this;
    const { segmentStarts } = this.observations;
    for (let segment = 0; segment < this.segments; segment++) {
      alongControls(rows, segmentStarts[segment] | 0, segmentStarts[segment + 1] | 0, controlStep, 6 * segment, values);
    }
    for (let point = 0; point < values.length; point++) values[point] += this.alongPlane(point, planeStep);
    return new Float32Array(values);
  }

  async residuals(): Promise<Float32Array> {
    return new Float32Array(this.observations.planeOf.length).map(
      (_, point) => this.rows[ROW_STRIDE * point + RESIDUAL],
    );
  }

  [Symbol.dispose](): void {
    // The garbage collector frees host memory.
  }
}
