import { conclude, withOpenClock, type Estimate } from '@rigcal/estimation';
import { gatherEvidence, type Evidence, type Scales } from '@rigcal/evidence';
import { mean, vec3At } from '@rigcal/geometry';
import type { ImuFit } from './examine-imu';
import { imuMisfit, type Imu } from './imu-terms';
import type { Converged } from './rounds';

export async function judgeImu(
  { model, rounds, problem }: Converged,
  fit: ImuFit,
  imu: Imu,
  index: number,
  limits: Scales,
): Promise<Estimate> {
  const fitted: Evidence = {
    method: 'spline',
    limits,
    fixed: [...imu.hint.fixed],
    ...(await gatherEvidence(fit, limits, imu.hint.fixed)),
    rounds: rounds.map(({ changes, planeNoise, problem: { imus } }) => ({
      change: changes[index],
      noise: {
        plane: planeNoise[0],
        gyro: mean(imus[index].noise.slice(0, 3)),
        accelerometer: mean(imus[index].noise.slice(3)),
      },
    })),
    misfit: imuMisfit(imu, problem.imus[index]),
  };
  // Under a steady motion the spline follows the IMU's own noise, and that would seem to pin its clock.
  const evidence = imu.clockMatched ? fitted : withOpenClock(fitted);
  const { calibration, biases } = model.imus[index];
  const last = biases[biases.length - 1];
  return conclude(
    { calibration, driftStd: fit.driftStd, evidence, biases: { gyro: vec3At(last), accelerometer: vec3At(last, 3) } },
    imu.hint,
  );
}
