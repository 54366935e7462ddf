import { BLOCKS, referenceTime, timeBlock, type Span } from '@rigcal/estimation';
import { AXES, type Block, type Fit, type Score } from '@rigcal/evidence';
import { range, sum } from '@rigcal/geometry';
import { IMU_KNEE, ImuModel, type ImuTerms } from './imu-residuals';
import { blendSteps, marginalise, overlay } from './marginal';
import { sumBlocks } from './sum-blocks';
import { nudgeModel } from './model';
import type { Converged } from './rounds';
import { robustCost } from './rows';

/** The rise of a block's χ² under a step, where its rows are linear. */
const rise = ({ information, gradient }: Block, step: readonly number[]): number =>
  sum(step.map((value, i) => value * (2 * gradient[i] + sum(step.map((other, j) => information.get(i, j) * other)))));

function scoreErrors(errors: Float64Array, { noise, scatter }: ImuTerms): Score {
  let [chi2, inliers, squares] = [0, 0, 0];
  for (let row = 0; row < errors.length; row++) {
    const error = errors[row] / scatter[row % 6];
    const weight = scatter[row % 6] / noise[row % 6];
    chi2 += robustCost(error, IMU_KNEE) * weight * weight;
    if (Math.abs(error) >= IMU_KNEE) continue;
    inliers++;
    squares += error * error;
  }
  return { chi2, count: errors.length, inliers, squares };
}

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
  const [samplesByTime] = sumBlocks(
    paths.map(({ rig }) => system.rows.changes(rig)),
    new Float32Array(system.rows.residuals),
    [
      {
        count: BLOCKS.time,
        blockOf: new Uint8Array(6 * inRowOrder.length).map((_, row) => inRowOrder[Math.floor(row / 6)]),
      },
    ],
  );

  // The trajectory barely moves under a step, so the returns' part is linear; the IMUs' is worked out in full.
  const inBlocks = problem.imus.map(({ samples }, index) =>
    range(BLOCKS.time).map((block) => samples.filter((_, sample) => sampleBlocks[index][sample] === block)),
  );
  const score: Fit['score'] = async (steps, blocks) =>
    steps.map((step) => {
      const moved = nudgeModel({ ...model, planes: [] }, blendSteps(paths, step));
      const predictors = moved.imus.map((state) => new ImuModel(moved.spline, state));
      return blocks.map((block): Score => {
        const scores = problem.imus.map((terms, index) =>
          scoreErrors(predictors[index].errors(inBlocks[index][block]), terms),
        );
        return { ...scores[imu], chi2: rise(returnsByTime[block], step) + sum(scores.map(({ chi2 }) => chi2)) };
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
