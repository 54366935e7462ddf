import { BLOCKS, referenceTime, timeBlock, type Span } from '@rigcal/estimation';
import { AXES, type Block, type Fit, type Score } from '@rigcal/evidence';
import { range, sum } from '@rigcal/geometry';
import { IMU_KNEE, imuErrors } from './imu-residuals';
import { blendSteps, marginalise, overlay, sumBlocks } from './marginal';
import { nudgeModel } from './model';
import type { Converged } from './rounds';
import { robustCost } from './rows';

/** The rise of a block's χ² under a step, where its rows are linear. */
const rise = ({ information, gradient }: Block, step: readonly number[]): number =>
  sum(step.map((value, i) => value * (2 * gradient[i] + sum(step.map((other, j) => information.get(i, j) * other)))));

export interface ImuFit extends Fit {
  readonly driftStd: number;
  /** What the blocks of time divide, on the reference's clock. */
  readonly span: Span;
  /** The share of the IMU's residuals that are inliers, in each block of time. */
  readonly inlierShares: number[];
}

/** What the converged fit says about one IMU. */
export async function examineImu(converged: Converged, imu: number): Promise<ImuFit | undefined> {
  const { model, system, problem } = converged;
  const times = problem.imus[imu].samples.map(({ time }) => referenceTime(model.imus[imu].calibration, time));
  const span = { from: times[0], to: times[times.length - 1] };
  const marginal = times.length > 1 ? await marginalise(converged, imu, span) : undefined;
  if (!marginal) return undefined;
  const { information, paths, driftStd } = marginal;
  const [{ blocks: returnsByTime }, ...others] = marginal.groupings;

  const sampleBlocks = problem.imus.map(({ samples }, index) =>
    samples.map(({ time }) => timeBlock(referenceTime(model.imus[index].calibration, time), span)),
  );
  const inRowOrder = sampleBlocks.flat();
  const samplesByTime = sumBlocks(
    paths.map(({ rig }) => system.rows.changes(rig)),
    system.rows.residuals,
    6 * inRowOrder.length,
    BLOCKS.time,
    (row) => inRowOrder[Math.floor(row / 6)],
  );

  // The trajectory barely moves under a step, so the returns' part is linear; the IMUs' is worked out in full.
  const score: Fit['score'] = async (steps, blocks) =>
    steps.map((step) => {
      const moved = nudgeModel({ ...model, planes: [] }, blendSteps(paths, step));
      return blocks.map((block): Score => {
        const errors = problem.imus.map(({ samples, scatter }, index) =>
          samples
            .filter((_, sample) => sampleBlocks[index][sample] === block)
            .flatMap((sample) =>
              imuErrors(moved.spline, moved.imus[index], sample).map((error, k) => error / scatter[k]),
            ),
        );
        const inliers = errors[imu].filter((error) => Math.abs(error) < IMU_KNEE);
        const costs = errors.flatMap((each, index) => {
          const { noise, scatter } = problem.imus[index];
          return each.map((error, row) => robustCost(error, IMU_KNEE) * (scatter[row % 6] / noise[row % 6]) ** 2);
        });
        const chi2 = rise(returnsByTime[block], step) + sum(costs);
        return {
          chi2,
          count: errors[imu].length,
          inliers: inliers.length,
          squares: sum(inliers.map((error) => error ** 2)),
        };
      });
    });
  const [atEstimate] = await score([AXES.map(() => 0)], range(BLOCKS.time));
  return {
    information,
    groupings: [{ over: 'time', blocks: overlay([returnsByTime, samplesByTime]) }, ...others],
    score,
    driftStd,
    span,
    inlierShares: atEstimate.map(({ inliers, count }) => (count > 0 ? inliers / count : 1)),
  };
}
