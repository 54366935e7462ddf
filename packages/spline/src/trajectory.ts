import type { Span, Track } from '@rigcal/estimation';
import { clamp, createSpline, nudge, poseError, range, type Spline } from '@rigcal/geometry';

/**
 * Fine enough for a hand's tremor and a drone's jolts, and out of step with any sensor's rate. Samples that all met
 * the knots at one phase would pull the clock offset toward the phase at which the spline's own error hides best.
 */
const KNOT_SPACING = 0.0473;
const USUAL_INTERVAL = 0.025;
const MOST_SLOWNESS = 4;

/** With knots closer than an IMU's samples, the spline could agree with it under any calibration. */
export function knotSpacingFor(sampleIntervals: readonly number[]): number {
  const slowness = sampleIntervals.length > 0 ? Math.min(...sampleIntervals) / USUAL_INTERVAL : 1;
  return KNOT_SPACING * clamp(Math.floor(slowness + 0.25), 1, MOST_SLOWNESS);
}

/** A spline cuts the corners of its controls, so each control stands outside the track by a sixth of the bend there. */
export function splineThrough(track: Track, { from, to }: Span, spacing = KNOT_SPACING): Spline {
  const segments = Math.max(1, Math.ceil((to - from) / spacing - 1e-6));
  const poses = range(segments + 3).map((control) => track.poseAt(from + (control - 1) * spacing));
  const controls = poses.map((pose, control) => {
    if (control === 0 || control === segments + 2) return pose;
    const [back, ahead] = [poseError(poses[control - 1], pose), poseError(poses[control + 1], pose)];
    return nudge(
      pose,
      back.map((value, k) => -(value + ahead[k]) / 6),
    );
  });
  return createSpline(from, spacing, controls);
}
