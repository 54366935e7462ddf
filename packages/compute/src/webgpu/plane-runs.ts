import type { PlaneObservations } from '../plane-residuals';
import { TILE } from './layout';

/** Short enough that one large plane does not keep the device waiting. */
const RUN_LENGTH = 8 * TILE;

/** Observations sorted by plane and cut into runs. The device sums each run, and the host a plane's runs. */
export class PlaneRuns {
  readonly byPlane: Uint32Array;
  /** Where each run starts in `byPlane`, and the total at the end. */
  readonly starts: Uint32Array;
  private readonly planeOfRun: number[] = [];
  private readonly planeCount: number;

  constructor({ planeOf, planeCount }: PlaneObservations) {
    const cursors = new Uint32Array(planeCount);
    for (let point = 0; point < planeOf.length; point++) cursors[planeOf[point]]++;
    const starts = [];
    for (let plane = 0, start = 0; plane < planeCount; plane++) {
      const end = start + cursors[plane];
      for (let at = start; at < end; at += RUN_LENGTH) {
        starts.push(at);
        this.planeOfRun.push(plane);
      }
      cursors[plane] = start;
      start = end;
    }
    this.byPlane = new Uint32Array(planeOf.length);
    for (let point = 0; point < planeOf.length; point++) this.byPlane[cursors[planeOf[point]]++] = point;
    this.starts = Uint32Array.from([...starts, planeOf.length]);
    this.planeCount = planeCount;
  }

  get count(): number {
    return this.planeOfRun.length;
  }

  /** From `width` sums for each run, to as many for each plane. */
  total(runSums: Float32Array, width: number): Float64Array {
    const totals = new Float64Array(width * this.planeCount);
    this.planeOfRun.forEach((plane, run) => {
      for (let k = 0; k < width; k++) totals[width * plane + k] += runSums[width * run + k];
    });
    return totals;
  }
}
