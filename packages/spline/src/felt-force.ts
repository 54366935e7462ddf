import { firstAfter, timesWithin, type ImuSample, type Span } from '@rigcal/estimation';
import { add, addScaled, norm, rotate, scale, subtract, ZERO, type Quat, type Vec3 } from '@rigcal/geometry';

interface FeltForce {
  readonly time: number;
  readonly force: Vec3;
  /** Of all the samples in the window. It is less where some were lost. */
  readonly weight: number;
  /** How far the farthest sample lies from the average. */
  readonly swing: number;
}

/** A second difference of position, which is exactly the acceleration averaged under a triangular window. */
export const bend = (back: Vec3, here: Vec3, ahead: Vec3, halfSpan: number): Vec3 =>
  scale(addScaled(add(back, ahead), here, -2), 1 / (halfSpan * halfSpan));

/** An IMU's force in a steady frame, averaged under that window at even times, wherever its samples mostly fill it. */
export function feltForces(
  samples: readonly ImuSample[],
  orientationAt: (time: number) => Quat,
  span: Span,
  { step, halfSpan }: { readonly step: number; readonly halfSpan: number },
): FeltForce[] {
  const near = samples.filter(({ time }) => time > span.from && time <= span.to);
  const times = near.map(({ time }) => time);
  const forces = near.map(({ time, force }) => rotate(orientationAt(time), force));
  return timesWithin(span, step, halfSpan).flatMap((time) => {
    const [first, end] = [firstAfter(times, time - halfSpan), firstAfter(times, time + halfSpan)];
    if (!(end - first > 2 && Math.min(time - times[first], times[end - 1] - time) > halfSpan / 2)) return [];
    let force = ZERO;
    let total = 0;
    for (let sample = first; sample < end; sample++) {
      const weight = halfSpan - Math.abs(times[sample] - time);
      force = addScaled(force, forces[sample], weight);
      total += weight;
    }
    force = scale(force, 1 / total);
    let swing = 0;
    for (let sample = first; sample < end; sample++) swing = Math.max(swing, norm(subtract(forces[sample], force)));
    return { time, force, weight: total, swing };
  });
}
