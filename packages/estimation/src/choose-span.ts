import { median, range, sum } from '@rigcal/geometry';
import { angularSpeeds } from './clock-search';
import type { LidarData } from './lidar-data';
import type { Span, Track } from './track';

/** Two minutes of good motion leave only errors that more data does not reduce. */
const LONGEST = 120;
const STEP = 10;
/** Odometry cannot be trusted across a longer silence, in seconds and in scan periods. */
const GAP = { seconds: 0.55, periods: 4 };

/** The latest of those that are at least half as good as the best. */
const latestGood = (merits: readonly number[]): number =>
  merits.findLastIndex((merit) => merit >= Math.max(...merits) / 2);

function unbrokenRun({ fixes }: LidarData): Span {
  const intervals = fixes.slice(1).map(({ time }, index) => time - fixes[index].time);
  const longest = Math.max(GAP.seconds, GAP.periods * median(intervals));
  const firsts = [0, ...range(intervals.length).flatMap((index) => (intervals[index] > longest ? index + 1 : []))];
  const runs = firsts.map((first, run) => ({
    from: fixes[first].time,
    to: fixes[(firsts[run + 1] ?? fixes.length) - 1].time,
  }));
  return runs[latestGood(runs.map(({ from, to }) => Math.min(to - from, LONGEST)))];
}

function liveliest(track: Track): Span {
  const steps = Math.floor((track.to - track.from) / STEP);
  const endOf = (step: number) => track.to - (steps - 1 - step) * STEP;
  const turning = range(steps).map((step) =>
    sum(angularSpeeds({ ...track, from: endOf(step) - STEP, to: endOf(step) })),
  );
  const width = LONGEST / STEP;
  const to = endOf(
    width - 1 + latestGood(range(steps - width + 1).map((first) => sum(turning.slice(first, first + width)))),
  );
  return { from: to - LONGEST, to };
}

/** The stretch of the reference to calibrate on: late, lively and unbroken. An end that is the recording's is infinite. */
export function chooseSpan(reference: LidarData): Span {
  const { track } = reference;
  const run = unbrokenRun(reference);
  const { from, to } = run.to - run.from > LONGEST ? liveliest({ ...track, ...run }) : run;
  return { from: from > track.from ? from : -Infinity, to: to < track.to ? to : Infinity };
}
