import { noEstimate, referenceTime, type Estimate, type Hint } from '@rigcal/estimation';
import { AXES } from '@rigcal/evidence';
import { range } from '@rigcal/geometry';
import { publication, type Publication } from '@rigcal/graph';
import { fromNanoseconds, secondsBetween, toPoseMessage } from '@rigcal/messages';
import { topics, type RigSensor } from '@rigcal/protocol';
import type { SensorResult } from '@rigcal/report';

type Named = Pick<RigSensor, 'name' | 'kind' | 'guess'>;

/** Estimators count each sensor's time from its own origin. `originGap` is the reference's origin less the sensor's, in seconds. */
export const hintFor = ({ guess }: Named, originGap: number): Hint => ({
  mount: guess?.T_reference_sensor,
  timeOffset: (guess?.time_offset ?? 0) - originGap,
  fixed: guess?.fixed ?? [],
});

interface ReferenceClock {
  /** The instant that the reference's times are counted from. */
  readonly origin?: bigint;
  /** When the sensor moved, if that is known better than from where its estimate's data starts. */
  readonly knock?: number;
}

export function sensorResult(
  { name, kind, guess }: Named,
  estimate: Estimate,
  originGap: number,
  { origin = 0n, knock }: ReferenceClock = {},
): SensorResult {
  const { verdict, reasons, calibration, axes, covariance, unobservable_directions, biases, movedAt, evidence } =
    estimate;
  const { translation, rotation } = calibration.mount;
  const sign = rotation[3] < 0 ? -1 : 1;
  const moved =
    movedAt === undefined || evidence === null
      ? []
      : [
          `It moved on its mount, or its clock was stepped, shortly before the last ${(-movedAt).toFixed(0)} s of the data. The result holds for after that.`,
        ];
  return {
    frame: name,
    kind,
    verdict,
    reasons: [...reasons, ...moved],
    T_reference_sensor: {
      translation,
      rotation: [sign * rotation[0], sign * rotation[1], sign * rotation[2], sign * rotation[3]],
    },
    time_offset: estimate.finalOffset + originGap,
    ...(estimate.drifts && { time_drift: calibration.timeDrift }),
    axes,
    covariance,
    unobservable_directions,
    ...(guess && { guess: { T_reference_sensor: guess.T_reference_sensor, time_offset: guess.time_offset } }),
    ...(biases && { imu: { gyro_bias: biases.gyro, accelerometer_bias: biases.accelerometer } }),
    ...(movedAt !== undefined && {
      moved_before_end: -movedAt,
      moved_at: secondsBetween(0n, origin) + (knock ?? referenceTime(calibration, movedAt)),
    }),
    evidence,
  };
}

export const unsolved = (sensor: Named, reason: string): SensorResult =>
  sensorResult(sensor, noEstimate(hintFor(sensor, 0), reason), 0);

export function calibrationTopics(result: SensorResult, referenceFrame: string, stamp: bigint): Publication[] {
  const covariance = range(36).map((at) => result.covariance[AXES.length * Math.floor(at / 6) + (at % 6)]);
  const header = { stamp: fromNanoseconds(stamp), frame_id: referenceFrame };
  return [
    publication(topics.pose.of(result.frame), {
      header,
      pose: { pose: toPoseMessage(result.T_reference_sensor), covariance },
    }),
    publication(topics.timeOffset.of(result.frame), { data: result.time_offset }),
    publication(topics.estimate.of(result.frame), { data: JSON.stringify(result) }),
  ];
}
