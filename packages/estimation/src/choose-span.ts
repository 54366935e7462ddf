import { range, sum } from '@rigcal/geometry';
import { angularSpeeds } from './clock-search';
import type { Span, Track } from './track';

/** Two minutes of good motion leave only errors that more data does not reduce. */
const LONGEST = 120;
const STEP = 10;

/** The stretch to calibrate on: the latest with at least half as much turning as the liveliest. */
export function chooseSpan(track: Track): Span {
  if (track.to - track.from <= LONGEST) return { from: -Infinity, to: Infinity };
  const turning = range(Math.floor((track.to - track.from) / STEP)).map((step) => {
    const to = track.to - step * STEP;
    return sum(angularSpeeds({ ...track, from: to - STEP, to }));
  });
  const totals = range(turning.length - LONGEST / STEP + 1).map((step) =>
    sum(turning.slice(step, step + LONGEST / STEP)),
  );
  const most = Math.max(...totals);
  const to = track.to - STEP * totals.findIndex((total) => total >= most / 2);
  return { from: to - LONGEST, to };
}
