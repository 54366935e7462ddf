import { AXES, DEFAULT_LIMITS, perAxis } from '@rigcal/evidence';
import { compose, IDENTITY, invert, nudge, poseError, range, sum, type Pose } from '@rigcal/geometry';
import type { Result } from '../result-schema';
import { isTrusted, MOUNT_AXES, type SensorResult } from '../sensor-schema';
import { sourcesOf, type SensorSource } from '../sources';
import { formatDrift, listed } from '../table';

/** A frame that is fixed to a sensor: the sensor's own, or one that the TF tree joins to it. */
export interface Attached {
  /** Absent for the reference. */
  readonly measured?: SensorResult;
  readonly T_sensor_frame: Pose;
}

export type Member = SensorSource & Attached;

export const membersOf = (result: Result): Member[] =>
  sourcesOf(result).map((source) => ({
    ...source,
    measured: result.sensors.find(({ frame }) => frame === source.frame),
    T_sensor_frame: IDENTITY,
  }));

export const isUsable = ({ measured }: Attached): boolean => !measured || isTrusted(measured);

interface Relation {
  /** p_a = T_a_b · p_b */
  readonly T_a_b: Pose;
  /** t_a = t_b + timeOffset */
  readonly timeOffset: number;
  /** What in the pose is no measurement, and what in the offset. */
  readonly poseCaveats: string[];
  readonly timeCaveats: string[];
}

const PROBE = 1e-6;

const placed = ({ measured, T_sensor_frame }: Attached, step = [0, 0, 0, 0, 0, 0]): Pose =>
  compose(nudge(measured?.T_reference_sensor ?? IDENTITY, step), T_sensor_frame);

/** What one sensor's covariance adds to the variance of each axis of a pose that depends on it. */
function variances({ measured }: Attached, poseAfter: (step?: number[]) => Pose): number[] {
  if (!measured) return MOUNT_AXES.map(() => 0);
  const slopes = range(6).map((pushed) =>
    poseError(poseAfter(range(6).map((axis) => (axis === pushed ? PROBE : 0))), poseAfter()).map((by) => by / PROBE),
  );
  const spread = (axis: number, i: number, j: number) =>
    slopes[i][axis] * measured.covariance[AXES.length * i + j] * slopes[j][axis];
  return range(6).map((axis) => sum(range(36).map((at) => spread(axis, Math.floor(at / 6), at % 6))));
}

/** An unobservable axis of the reference may lie along another axis of a, or several, or turn a lever. */
function unmeasuredAxes(a: Attached, b: Attached): string[] {
  const limit = perAxis((b.measured ?? a.measured)?.evidence?.limits ?? DEFAULT_LIMITS);
  const ofA = variances(a, (step) => compose(invert(placed(a, step)), placed(b)));
  const ofB = variances(b, (step) => compose(invert(placed(a)), placed(b, step)));
  return MOUNT_AXES.filter((_, axis) => Math.sqrt(ofA[axis] + ofB[axis]) > limit[axis]);
}

/** How frame b stands to frame a. Caveats speak of a's axes. */
export function relate(a: Attached, b: Attached, nameOfA: string): Relation {
  const sensors = a.measured === b.measured ? [] : [a.measured, b.measured].filter((sensor) => sensor !== undefined);
  const unmeasured = sensors.length > 0 ? unmeasuredAxes(a, b) : [];
  const given = sensors.flatMap(({ frame, axes }) => {
    const fixed = MOUNT_AXES.filter((axis) => axes[axis].status === 'fixed');
    return fixed.length > 0 ? `NOT MEASURED: ${listed(fixed)} of ${frame}, which the guess fixed.` : [];
  });
  const unseen = `NOT MEASURED: ${listed(unmeasured)}, on the axes of ${nameOfA}. The recording does not determine`;
  const timeCaveats = sensors.flatMap(({ frame, axes, time_drift }) => {
    if (axes.time.status !== 'estimated') return `NOT MEASURED: the time offset of ${frame}.`;
    if (time_drift === undefined) return [];
    return `The clock of ${frame} drifts by ${formatDrift(time_drift)}: the offset holds at the end of the recording.`;
  });
  return {
    T_a_b: compose(invert(placed(a)), placed(b)),
    timeOffset: (b.measured?.time_offset ?? 0) - (a.measured?.time_offset ?? 0),
    poseCaveats: [...(unmeasured.length > 0 ? [`${unseen} ${unmeasured.length > 1 ? 'them' : 'it'}.`] : []), ...given],
    timeCaveats,
  };
}
