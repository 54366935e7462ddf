import { beamBlock, BLOCKS, referenceTime, spaceBlock, timeBlock } from '@rigcal/estimation';
import { AXES, type Block, type Fit, type Grouping, type Score } from '@rigcal/evidence';
import { invertDefinite, range, splineEnd, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { IMU_KNEE, imuErrors } from './imu-residuals';
import type { JointSolver } from './joint-solver';
import type { Problem } from './linearize';
import type { Minimum } from './minimise';
import { imuColumn, nudgeModel, type Step } from './model';
import { robustCost } from './rows';
import type { Surfaces } from './surfaces';

const UNKNOWNS = AXES.length;
const COVARIANCE_TOLERANCE = 1e-3;

/** Σ factorₖ · stepₖ */
function blend(steps: readonly Step[], factors: readonly number[]): Step {
  const mix = (part: keyof Step) => {
    const total = new Float64Array(steps[0][part].length);
    steps.forEach((step, k) => step[part].forEach((value, i) => (total[i] += factors[k] * value)));
    return total;
  };
  return { rig: mix('rig'), planes: mix('planes') };
}

/** Sums rows into blocks, given each row's derivative by each axis. */
function sumBlocks(
  derivatives: readonly Float32Array[],
  residuals: ArrayLike<number>,
  blockOf: Int32Array,
  count: number,
): Block[] {
  const stride = UNKNOWNS * (UNKNOWNS + 1);
  const sums = new Float64Array(count * stride);
  const row = new Float64Array(UNKNOWNS);
  for (let index = 0; index < blockOf.length; index++) {
    if (blockOf[index] < 0) continue;
    for (let i = 0, at = stride * blockOf[index]; i < UNKNOWNS; i++, at += UNKNOWNS + 1) {
      const value = (row[i] = derivatives[i][index]);
      for (let j = 0; j <= i; j++) sums[at + j] += value * row[j];
      sums[at + UNKNOWNS] += value * residuals[index];
    }
  }
  return range(count).map((block) => {
    const at = (i: number, j: number) => sums[block * stride + i * (UNKNOWNS + 1) + j];
    return {
      information: new Matrix(
        range(UNKNOWNS).map((i) => range(UNKNOWNS).map((j) => at(Math.max(i, j), Math.min(i, j)))),
      ),
      gradient: range(UNKNOWNS).map((i) => at(i, UNKNOWNS)),
    };
  });
}

const addBlocks = (a: Block, b: Block): Block => ({
  information: Matrix.add(a.information, b.information),
  gradient: a.gradient.map((value, i) => value + b.gradient[i]),
});

/** The rise of a block's χ² under a step, where its rows are linear. */
const rise = ({ information, gradient }: Block, step: readonly number[]): number =>
  sum(step.map((value, i) => value * (2 * gradient[i] + sum(step.map((other, j) => information.get(i, j) * other)))));

export interface Examined extends Fit {
  readonly driftStd: number;
  /** The share of the IMU's residuals that are inliers, in each block of time. */
  readonly inlierShares: number[];
}

/**
 * Reduces the whole fit to one IMU's seven axes. Moving an axis drags the trajectory, the planes and the biases along
 * as the normal equations say, so each residual's derivative along that path is its derivative with those marginalised.
 */
export async function examineImu(
  { model, system }: Minimum,
  solver: JointSolver,
  problem: Problem,
  surfaces: Surfaces,
  imu: number,
): Promise<Examined> {
  const column = imuColumn(model, imu);
  const columns: Step[] = [];
  for (const axis of range(UNKNOWNS + 1)) {
    const unit = {
      rig: system.gradient.map((_, i) => Number(i === column + axis)),
      planes: new Float64Array(3 * model.planes.length),
    };
    columns.push(await solver.solve(unit, axis < UNKNOWNS ? COVARIANCE_TOLERANCE : 1));
  }
  const driftStd = Math.sqrt(columns.splice(UNKNOWNS)[0].rig[column + UNKNOWNS]);
  const covariance = new Matrix(columns.map(({ rig }) => Array.from(rig.subarray(column, column + UNKNOWNS))));
  const information = invertDefinite(covariance);
  const paths = range(UNKNOWNS).map((axis) => blend(columns, information.getColumn(axis)));

  const span = { from: model.spline.start, to: splineEnd(model.spline) };
  const planeBlocks = model.planes.map(({ centre }) => spaceBlock(...centre));
  const { points, beams } = surfaces.returns;
  const blockOf: Record<Grouping, (index: number) => number> = {
    time: (index) => timeBlock(points[4 * index + 3], span),
    space: (index) => planeBlocks[surfaces.planeOf[index]],
    beam: (index) => beamBlock(beams[index]),
  };
  const [residuals, ...derivatives] = await Promise.all([
    surfaces.residuals.residuals(),
    ...paths.map(({ rig, planes }) => surfaces.residuals.changes(rig.subarray(0, system.matrix.size), planes)),
  ]);
  const [returnsByTime, bySpace, byBeam] = (['time', 'space', 'beam'] as const).map((over) =>
    sumBlocks(
      derivatives,
      residuals,
      new Int32Array(surfaces.count).map((_, index) => blockOf[over](index)),
      BLOCKS[over],
    ),
  );

  const sampleBlocks = problem.imus.map(({ samples }, index) =>
    samples.map(({ time }) => timeBlock(referenceTime(model.imus[index].calibration, time), span)),
  );
  const rowBlocks = Int32Array.from(sampleBlocks.flat().flatMap((block) => Array<number>(6).fill(block)));
  const samplesByTime = sumBlocks(
    paths.map(({ rig }) => system.rows.changes(rig)),
    system.rows.residuals,
    rowBlocks,
    BLOCKS.time,
  );

  const score: Fit['score'] = async (steps, blocks) =>
    steps.map((step) => {
      const moved = nudgeModel({ ...model, planes: [] }, blend(paths, step));
      return blocks.map((block): Score => {
        const errors = problem.imus.map(({ samples, noise }, index) =>
          samples
            .filter((_, sample) => sampleBlocks[index][sample] === block)
            .flatMap((sample) =>
              imuErrors(moved.spline, moved.imus[index], sample).map((error, k) => error / noise[k]),
            ),
        );
        const inliers = errors[imu].filter((error) => Math.abs(error) < IMU_KNEE);
        const chi2 = rise(returnsByTime[block], step) + sum(errors.flat().map((error) => robustCost(error, IMU_KNEE)));
        return {
          chi2,
          count: errors[imu].length,
          inliers: inliers.length,
          squares: sum(inliers.map((error) => error ** 2)),
        };
      });
    });
  const [atEstimate] = await score([range(UNKNOWNS).map(() => 0)], range(BLOCKS.time));
  const groupings = [
    { over: 'time', blocks: returnsByTime.map((block, index) => addBlocks(block, samplesByTime[index])) },
    { over: 'space', blocks: bySpace },
    { over: 'beam', blocks: byBeam },
  ] as const;
  return {
    information,
    groupings,
    score,
    driftStd,
    inlierShares: atEstimate.map(({ inliers, count }) => (count > 0 ? inliers / count : 1)),
  };
}
