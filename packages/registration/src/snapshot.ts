import { sampleSurfaces, trackThrough, type LidarData, type Returns } from '@rigcal/estimation';
import { IDENTITY } from '@rigcal/geometry';

const MOST_RETURNS = 1_500_000;

/** A still cloud as a recording of one instant. */
export function snapshotData(cloud: Returns): LidarData {
  const { points, beams } = sampleSurfaces(cloud, MOST_RETURNS, 0);
  return {
    returns: { points: points.map((value, at) => (at % 4 === 3 ? 0 : value)), beams },
    track: trackThrough([0], [IDENTITY]),
    fixes: [],
  };
}
