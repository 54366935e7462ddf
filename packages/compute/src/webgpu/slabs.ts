import { leastBy } from '@rigcal/geometry';
import type { Cloud, SurfaceMap } from '../compute';
import { HostCloud } from '../cpu/cloud';
import { uploaded } from './cloud';
import type { Gpu } from './gpu';
import { capacityOf, DeviceSurfaceMap } from './surface-map';

/** A match lies within one radius of its query, and its neighbours within another. The rest is for rounding. */
const MARGIN_RADII = 2.01;

/** The queries that one part of a map answers: those from one coordinate along an axis up to another. */
type Span = Readonly<Record<'axis' | 'slabFrom' | 'slabTo', number>>;

const ENDLESS = 3e38;

export interface Slab {
  readonly span: Span;
  readonly map: DeviceSurfaceMap;
  /** Of its points in the whole map, unless it has them all. */
  readonly indices?: Uint32Array;
}

function longestAxis(points: Float32Array) {
  const axes = [0, 1, 2].map((axis) => {
    const sorted = new Float32Array(points.length / 4).map((_, index) => points[4 * index + axis]).sort();
    return { axis, sorted, extent: sorted[sorted.length - 1] - sorted[0] };
  });
  return leastBy(axes, ({ extent }) => -extent);
}

/** Spans that cover all space, each holding at most `capacity` points with its margins. */
function cutIntoSpans(points: Float32Array, capacity: number, margin: number): Span[] {
  const { axis, sorted } = longestAxis(points);
  const spans: Span[] = [];
  for (let first = 0, slabFrom = -ENDLESS; slabFrom < ENDLESS;) {
    while (sorted[first] <= slabFrom - margin) first++;
    // Two margins are left here, so that no rounding lets one more point in.
    const slabTo = first + capacity < sorted.length ? Math.fround(sorted[first + capacity] - 2 * margin) : ENDLESS;
    if (slabTo <= slabFrom) throw new RangeError('a map is too dense for this GPU: use --backend cpu');
    spans.push({ axis, slabFrom, slabTo });
    slabFrom = slabTo;
  }
  return spans;
}

function cutIntoSlabs(gpu: Gpu, points: Float32Array, radius: number, leastNeighbours: number): Slab[] {
  const margin = MARGIN_RADII * radius;
  const all = new Uint32Array(points.length / 4).map((_, index) => index);
  return cutIntoSpans(points, capacityOf(gpu), margin).map((span) => {
    const indices = all.filter((index) => {
      const along = points[4 * index + span.axis];
      return along > span.slabFrom - margin && along < span.slabTo + margin;
    });
    using cloud = uploaded(
      gpu,
      new Float32Array(4 * indices.length).map((_, at) => points[4 * indices[at >> 2] + (at & 3)]),
    );
    return { span, indices, map: DeviceSurfaceMap.build(gpu, cloud, radius, leastNeighbours) };
  });
}

/** A map in as many overlapping slabs as the device's bindings need, which is mostly one. */
export class SlabbedMap implements SurfaceMap {
  readonly slabs: readonly Slab[];

  constructor(
    gpu: Gpu,
    readonly cloud: Cloud,
    readonly radius: number,
    leastNeighbours: number,
  ) {
    const span = { axis: 0, slabFrom: -ENDLESS, slabTo: ENDLESS };
    this.slabs =
      cloud instanceof HostCloud
        ? cutIntoSlabs(gpu, cloud.points, radius, leastNeighbours)
        : [{ span, map: DeviceSurfaceMap.build(gpu, cloud, radius, leastNeighbours) }];
  }

  fitAhead(): void {
    for (const { map } of this.slabs) map.fitAhead();
  }

  [Symbol.dispose](): void {
    for (const { map } of this.slabs) map[Symbol.dispose]();
  }
}
