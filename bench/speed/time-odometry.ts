import type { Compute } from '@rigcal/compute';
import { DEGREE, norm, poseError, vec3At } from '@rigcal/geometry';
import { Odometry, type SweepMotion } from '@rigcal/odometry';
import type { Drive } from './drive';
import { check, type Pass } from './measurement';

/** Times each scan from its array on the host to its pose. */
export async function timeOdometry(compute: Compute, { sweeps, end }: Drive, timesInferred: boolean): Promise<Pass> {
  using odometry = new Odometry(compute, timesInferred);
  const [motions, milliseconds]: [SweepMotion[], number[]] = [[], []];
  for (const sweep of sweeps) {
    const started = performance.now();
    motions.push(...(await odometry.add(sweep)));
    milliseconds.push(performance.now() - started);
  }
  motions.push(...(await odometry.finish()));

  const worstStd = Math.sqrt(Math.max(...motions.map(({ poseCovariance: c }) => c[0] + c[7] + c[14])));
  check(worstStd < 0.2, 'every scan to be placed within 0.2 m of its map', worstStd);
  const found = motions[motions.length - 1].pose;
  const error = end && poseError(found, end);
  if (error) check(norm(vec3At(error)) < 0.1 && norm(vec3At(error, 3)) < DEGREE, 'an end within 0.1 m and 1°', error);
  // The first scan is only kept. Its work is done with the second.
  return { milliseconds: milliseconds.slice(1), answer: { end: found, error } };
}
