import { sampleSurfaces, trackThrough, withoutTimes, type LidarData, type Returns } from '@rigcal/estimation';
import { IDENTITY } from '@rigcal/geometry';

const MOST_RETURNS = 1_500_000;

/** A still cloud as a recording of one instant. */
export const snapshotData = (cloud: Returns): LidarData => ({
  returns: withoutTimes(sampleSurfaces(cloud, MOST_RETURNS, 0)),
  track: trackThrough([0], [IDENTITY]),
  fixes: [],
});
