import type { Spline } from '@rigcal/geometry';
import { BAND_WIDTH, packControls, packPlanes, PLANE_SUMS } from '../plane-residuals';
import type { Plane, PlaneEquations, PlaneObservations, PlaneResiduals } from '../plane-residuals';
import type { Gpu } from './gpu';
import { GROUP } from './layout';
import { PlaneRuns } from './plane-runs';

/** As `Row` in spline-row.wgsl, and SEGMENT_SUMS in spline-sums.wgsl. */
const ROW_BYTES = 4 * (BAND_WIDTH + 8);
const SEGMENT_BYTES = 2 * (BAND_WIDTH + 1) * (BAND_WIDTH + 2);
const NO_STEPS = new Float32Array(0);

/** Each point's segment and plane. */
function packOwners({ planeOf, segmentStarts }: PlaneObservations): Uint32Array {
  const owners = new Uint32Array(2 * planeOf.length);
  for (let point = 0, segment = 0; point < planeOf.length; point++) {
    while (point >= segmentStarts[segment + 1]) segment++;
    owners[2 * point] = segment;
    owners[2 * point + 1] = planeOf[point];
  }
  return owners;
}

export class DevicePlaneResiduals implements PlaneResiduals {
  private readonly runs: PlaneRuns;
  private readonly sizes;
  private readonly unknowns: number;
  private readonly buffers;

  constructor(
    private readonly gpu: Gpu,
    observations: PlaneObservations,
  ) {
    const [count, segments] = [observations.planeOf.length, observations.segmentStarts.length - 1];
    this.runs = new PlaneRuns(observations);
    this.sizes = { count, segments, runCount: this.runs.count };
    this.unknowns = 6 * (segments + 3);
    this.buffers = {
      rows: gpu.take(ROW_BYTES * count, ROW_BYTES * count),
      segmentSums: gpu.take(SEGMENT_BYTES * segments),
      points: gpu.upload(observations.points),
      owners: gpu.upload(packOwners(observations)),
      segmentStarts: gpu.upload(observations.segmentStarts),
      byPlane: gpu.upload(this.runs.byPlane),
      runStarts: gpu.upload(this.runs.starts),
    };
  }

  async linearize(spline: Spline, fitted: readonly Plane[]): Promise<PlaneEquations> {
    const { gpu, sizes, unknowns, runs } = this;
    using controls = gpu.upload(new Float32Array(packControls(spline)));
    using planes = gpu.upload(new Float32Array(packPlanes(fitted)));
    gpu.run('splineRows', { ...this.buffers, controls, planes }, sizes, { linearize: sizes.count / GROUP });
    gpu.counters.plane_residuals += sizes.count;
    const planesAt = (1 + BAND_WIDTH) * unknowns;
    const results = await this.evaluate(NO_STEPS, planesAt, planesAt + PLANE_SUMS * runs.count, {
      squareSegments: sizes.segments,
      gatherVector: unknowns / GROUP,
      gatherBand: (BAND_WIDTH * unknowns) / GROUP,
      squareRuns: runs.count,
    });
    return {
      gradient: new Float64Array(results.subarray(0, unknowns)),
      band: new Float64Array(results.subarray(unknowns, planesAt)),
      planeSums: runs.total(results.subarray(planesAt), PLANE_SUMS),
    };
  }

  async toPlanes(controlStep: Float64Array): Promise<Float64Array> {
    const { runs } = this;
    const kernels = { projectRuns: runs.count };
    return runs.total(await this.evaluate(new Float32Array(controlStep), 0, 3 * runs.count, kernels), 3);
  }

  async toControls(planeStep: Float64Array): Promise<Float64Array> {
    const kernels = { projectSegments: this.sizes.segments, gatherVector: this.unknowns / GROUP };
    return new Float64Array(await this.evaluate(new Float32Array(planeStep), 0, this.unknowns, kernels));
  }

  changes(controlStep: Float64Array, planeStep: Float64Array): Promise<Float32Array> {
    const steps = new Float32Array(controlStep.length + planeStep.length);
    steps.set(controlStep);
    steps.set(planeStep, controlStep.length);
    return this.evaluate(steps, controlStep.length, this.sizes.count, { changes: this.sizes.count / GROUP });
  }

  residuals(): Promise<Float32Array> {
    return this.evaluate(NO_STEPS, 0, this.sizes.count, { residuals: this.sizes.count / GROUP });
  }

  [Symbol.dispose](): void {
    for (const lease of Object.values(this.buffers)) lease[Symbol.dispose]();
  }

  private async evaluate(
    stepValues: Float32Array,
    planesAt: number,
    resultCount: number,
    kernels: Record<string, number>,
  ): Promise<Float32Array> {
    const { gpu } = this;
    using steps = gpu.upload(stepValues);
    using results = gpu.take(4 * resultCount);
    gpu.run('splineSums', { ...this.buffers, steps, results }, { ...this.sizes, planesAt }, kernels);
    return new Float32Array(await gpu.read(results, 4 * resultCount));
  }
}
