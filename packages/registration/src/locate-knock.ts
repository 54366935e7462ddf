import type { Compute } from '@rigcal/compute';
import { BLOCKS, groupByKey, pickReturns, referenceTime, returnsWithin, thinReturns } from '@rigcal/estimation';
import type { Calibration, Returns, Span, TrackedReturns } from '@rigcal/estimation';
import { levelChange } from '@rigcal/evidence';
import { range } from '@rigcal/geometry';
import { gateFor } from './descend';
import { buildReferenceMap } from './reference-map';

const SLICE = 0.1;
const RETURNS_PER_SLICE = 1000;
const LEAST_MATCHED = 50;
/** In voxels: close enough that a small turn shows on distant surfaces. */
const CUTOFF = 0.25;
/** Seconds of the reference's returns beyond the search, for a map of all that the LiDAR saw in it. */
const MAP_MARGIN = 5;

interface KnockedLidar {
  readonly returns: Returns;
  readonly track: Span;
  /** The one after the knock. */
  readonly calibration: Calibration;
  /** The start of the data that it rests on, which is some blocks of time after the knock at most. */
  readonly movedAt: number;
}

/** The instant, on the reference's clock, from which a LiDAR's returns lie on the map with its final mount. */
export async function locateKnock(
  compute: Compute,
  reference: TrackedReturns,
  { returns, track, calibration, movedAt }: KnockedLidar,
): Promise<number> {
  const block = (track.to - track.from) / BLOCKS.time;
  const search = { from: Math.max(track.from, movedAt - 3 * block), to: Math.min(track.to, movedAt + block) };
  if (referenceTime(calibration, movedAt) >= reference.track.to) return referenceTime(calibration, movedAt);
  const [from, to] = [search.from - MAP_MARGIN, search.to + MAP_MARGIN].map((time) => referenceTime(calibration, time));
  using map = await buildReferenceMap(compute, returnsWithin(reference.returns, { from, to }), reference.track);

  const slices = Math.ceil((search.to - search.from) / SLICE);
  const searched = thinReturns(returnsWithin(returns, search), slices * RETURNS_PER_SLICE);
  const keys = Int32Array.from(searched.beams, (_, index) => (searched.points[4 * index + 3] - search.from) / SLICE);
  const { order, starts } = groupByKey(keys, slices + 1);
  using cloud = compute.upload(pickReturns(searched, order).points);
  const trials = range(slices).map((k) => ({ ...calibration, first: starts[k], count: starts[k + 1] - starts[k] }));
  const sums = await compute.matchMounts(map.fine, cloud, map.path, trials, gateFor(map.fine, CUTOFF * map.voxel));
  const fits = sums.flatMap(({ support, matched }, k) =>
    matched < LEAST_MATCHED ? [] : { k, fit: support / matched },
  );
  if (fits.length < 2) return referenceTime(calibration, movedAt);

  const first = levelChange(fits.map(({ fit }) => fit));
  return referenceTime(calibration, Math.min(movedAt, search.from + fits[first].k * SLICE));
}
