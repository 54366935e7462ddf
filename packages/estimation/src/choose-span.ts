import { median, range, sum } from '@rigcal/geometry';
import { angularSpeeds } from './clock-search';
import type { LidarData, PoseFix } from './lidar-data';
import type { Span, Track } from './track';

/** Two minutes of good motion leave only errors that more data does not reduce. */
const LONGEST = 120;
const STEP = 10;
/** Odometry cannot be trusted across a longer silence, in seconds and in scan periods. */
const GAP = { seconds: 0.55, periods: 4 };

/** The latest of those that are at least half as good as the best. */
function latestGood(merits: readonly number[]): number {
  const best = Math.max(...merits);
  return merits.findLastIndex((merit) => merit >= best / 2);
}

export const isGap = (interval: number, period: number): boolean =>
  interval > Math.max(GAP.seconds, GAP.periods * period);

/** The stretches between odometry's silences. */
export function unbrokenRuns(fixes: readonly PoseFix[]): Span[] {
  const intervals = fixes.slice(1).map(({ time }, index) => time - fixes[index].time);
  const period = median(intervals);
  const firsts = [0, ...range(intervals.length).flatMap((index) => (isGap(intervals[index], period) ? index + 1 : []))];
  return firsts.map((first, run) => ({
    from: fixes[first].time,
    to: fixes[(firsts[run + 1] ?? fixes.length) - 1].time,
  }));
}

function liveliest(track: Track, length: number): Span {
  const steps = Math.floor((track.to - track.from) / STEP);
  const endOf = (step: number) => track.to - (steps - 1 - step) * STEP;
  const turning = range(steps).map((step) =>
    sum(angularSpeeds({ ...track, from: endOf(step) - STEP, to: endOf(step) })),
  );
  const width = length / STEP;
  const to = endOf(
    width - 1 + latestGood(range(steps - width + 1).map((first) => sum(turning.slice(first, first + width)))),
  );
  return { from: to - length, to };
}

/**
 * The stretch of the reference to calibrate on: late, lively, unbroken, and at most `longest` seconds, a multiple of
 * ten. An end that is the recording's is infinite.
 */
export function chooseSpan({ track, fixes }: LidarData, longest = LONGEST): Span {
  const runs = unbrokenRuns(fixes);
  const run = runs[latestGood(runs.map(({ from, to }) => Math.min(to - from, longest)))];
  const { from, to } = run.to - run.from > longest ? liveliest({ ...track, ...run }, longest) : run;
  return { from: from > track.from ? from : -Infinity, to: to < track.to ? to : Infinity };
}
