import type { Compute } from '@rigcal/compute';
import { referenceTime, withoutTimes, type Estimate, type Track, type TrackedReturns } from '@rigcal/estimation';
import { clamp, compose } from '@rigcal/geometry';
import { publication, type Publication } from '@rigcal/graph';
import { addSeconds, toScanMessage } from '@rigcal/messages';
import { topics } from '@rigcal/protocol';
import { viewAround } from '@rigcal/registration';
import { isTrusted, VIEW_POINTS } from '@rigcal/report';

/** Seconds on each side of the instant: enough for a moving LiDAR's rings to fill its surfaces. */
const HALF_SPAN = 1;

interface Viewer {
  readonly name: string;
  readonly data: TrackedReturns;
}
type Placed = Viewer & { readonly estimate: Estimate };

/** A placed LiDAR rides on the reference's trajectory, which is better than its own odometry. */
function trackOf(lidar: Placed, reference: Track): Track {
  if (!isTrusted(lidar.estimate)) return lidar.data.track;
  const { calibration } = lidar.estimate;
  const poseAt = (time: number) => compose(reference.poseAt(referenceTime(calibration, time)), calibration.mount);
  return { ...lidar.data.track, poseAt };
}

/** What each LiDAR saw around one instant, in its own frame. The instant is late, so that it follows any knock. */
export async function* publishViews(
  compute: Compute,
  origin: bigint,
  reference: Viewer,
  lidars: readonly Placed[],
): AsyncIterable<Publication> {
  const { track } = reference.data;
  const ends = lidars
    .filter(({ estimate }) => isTrusted(estimate))
    .map(({ data, estimate }) => referenceTime(estimate.calibration, data.track.to));
  const within = ({ from, to }: Track, time: number) => clamp(time, from, Math.max(from, to - HALF_SPAN));
  const instant = within(track, Math.min(track.to, ...ends) - HALF_SPAN);
  const others = lidars.map((lidar) => ({
    name: lidar.name,
    data: { returns: lidar.data.returns, track: trackOf(lidar, track) },
    time: within(lidar.data.track, instant - lidar.estimate.calibration.timeOffset),
  }));
  for (const { name, data, time } of [{ ...reference, time: instant }, ...others]) {
    const seen = await viewAround(compute, data, time, HALF_SPAN, VIEW_POINTS);
    const returns = withoutTimes({ points: seen, beams: new Uint16Array(seen.length / 4) });
    const scan = { stamp: addSeconds(origin, instant), ...returns };
    yield publication(topics.view.of(name), toScanMessage(scan, name));
  }
}
