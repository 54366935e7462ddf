import { Scatter } from '@rigcal/geometry';
import type { Cloud, SurfaceMap } from '../compute';
import { NEIGHBOURS } from '../constants';
import type { Counters } from '../counters';
import { LOCAL_PLANE_STRIDE, settlePlane } from '../local-plane';
import { pointsOf } from './cloud';
import { Grid } from './grid';

const UNVISITED = 0;
const PLANAR = 1;
const ROUGH = 2;

export class HostSurfaceMap implements SurfaceMap {
  /** After a match: the plane's normal, the query's signed distance from it, and its λ₀. */
  readonly plane = new Float64Array(LOCAL_PLANE_STRIDE);
  /** After a search: the nearest map point, or -1. */
  readonly nearest = new Int32Array(1);
  private readonly points: Float32Array;
  private readonly grid: Grid;
  private readonly states: Uint8Array;
  private readonly planes: Float64Array;
  private readonly neighbours = new Int32Array(NEIGHBOURS);
  private readonly distances = new Float64Array(NEIGHBOURS);
  private readonly centre = new Float64Array(3);
  private readonly scatter = new Scatter();

  constructor(
    readonly cloud: Cloud,
    readonly radius: number,
    private readonly leastNeighbours: number,
    private readonly counters: Counters,
  ) {
    this.points = pointsOf(cloud);
    this.grid = new Grid(this.points, radius);
    this.states = new Uint8Array(cloud.count);
    this.planes = new Float64Array(LOCAL_PLANE_STRIDE * cloud.count);
  }

  /** Whether the query's nearest map point is within reach and has a plane. */
  match(query: Float64Array, reach: number): boolean {
    const { nearest, states, planes, points, plane } = this;
    nearest[0] = -1;
    if (this.grid.search(query, reach, nearest, this.distances) === 0) return false;
    const index = nearest[0];
    if (states[index] === UNVISITED) states[index] = this.fitPlane(index) ? PLANAR : ROUGH;
    if (states[index] === ROUGH) return false;
    const at = LOCAL_PLANE_STRIDE * index;
    let distance = -planes[at + 3];
    for (let k = 0; k < 3; k++) distance += (plane[k] = planes[at + k]) * (query[k] - points[4 * index + k]);
    plane[3] = distance;
    plane[4] = planes[at + 4];
    return true;
  }

  private fitPlane(index: number): boolean {
    const { points, centre, neighbours, scatter } = this;
    this.counters.normals_computed++;
    for (let k = 0; k < 3; k++) centre[k] = points[4 * index + k];
    const count = this.grid.search(centre, this.radius, neighbours, this.distances);
    if (count < this.leastNeighbours) return false;
    scatter.clear();
    for (let n = 0; n < count; n++) {
      const at = 4 * neighbours[n];
      scatter.add(points[at] - centre[0], points[at + 1] - centre[1], points[at + 2] - centre[2], points[at + 3]);
    }
    return settlePlane(scatter, this.planes, LOCAL_PLANE_STRIDE * index);
  }

  [Symbol.dispose](): void {
    // The garbage collector frees host memory.
  }
}
