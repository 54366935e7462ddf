import { expect, it } from '@jest/globals';
import { mean, range, solveVector, sum } from '@rigcal/geometry';
import { assertRelativelyClose, seeded } from '@rigcal/geometry/testing';
import { Matrix } from 'ml-matrix';
import { AXES, DEFAULT_LIMITS } from './axes';
import { jackknifeStd, joinBlocks } from './blocks';
import { findMove } from './find-move';
import { gatherEvidence, jackknives } from './gather';

const BLOCKS = 18;
const ROWS = 60;

/** A linear problem with unit noise, in which each block's truth may be off by `shiftOf(block)`. */
function linearProblem(shiftOf = () => AXES.map(() => 0)) {
  const random = seeded(5);
  const data = range(BLOCKS).map((block) => {
    const slopes = Matrix.from1DArray(ROWS, AXES.length, random.numbers(ROWS * AXES.length, 400));
    const noise = Matrix.columnVector([...random.numbers(ROWS, Math.sqrt(3))]);
    return { slopes, readings: slopes.mmul(Matrix.columnVector(shiftOf(block))).add(noise) };
  });
  const residualsAt = ({ slopes, readings }, x) => slopes.mmul(Matrix.columnVector(x)).sub(readings);
  const blockAt = (each, x) => ({
    information: each.slopes.transpose().mmul(each.slopes),
    gradient: each.slopes.transpose().mmul(residualsAt(each, x)).getColumn(0),
  });
  const solve = (some) => {
    const { information, gradient } = joinBlocks(
      some.map((each) =>
        blockAt(
          each,
          AXES.map(() => 0),
        ),
      ),
    );
    return solveVector(information, gradient).map((value) => -value);
  };
  const estimate = solve(data);
  const blocks = data.map((each) => blockAt(each, estimate));
  const scoreAt = (step, block) => {
    const squares =
      residualsAt(
        data[block],
        estimate.map((value, i) => value + step[i]),
      ).norm() ** 2;
    return { chi2: squares, squares, count: ROWS, inliers: ROWS };
  };
  const fit = {
    information: joinBlocks(blocks).information,
    groupings: [{ over: 'time', blocks }],
    score: async (steps, scored) => steps.map((step) => scored.map((block) => scoreAt(step, block))),
  };
  return { data, solve, blocks, fit };
}

it('gives the jackknife that refitting without each block gives', () => {
  const { data, solve, blocks, fit } = linearProblem();
  const refits = range(BLOCKS).map((block) => solve(data.toSpliced(block, 1)));
  const expected = AXES.map((_, axis) => {
    const values = refits.map((refit) => refit[axis]);
    return Math.sqrt(((BLOCKS - 1) / BLOCKS) * sum(values.map((value) => (value - mean(values)) ** 2)));
  });
  assertRelativelyClose(jackknifeStd(fit.information, blocks), expected, 1e-8);
});

it('shows in the jackknife an error that lasts through a block', async () => {
  const random = seeded(9);
  const { fit } = linearProblem(() => AXES.map((axis) => (axis === 'y' ? random.number(0.01) : 0)));
  const { jackknife, marginal_covariance } = await gatherEvidence(fit, DEFAULT_LIMITS, []);
  expect(jackknife[0].std[1]).toBeGreaterThan(5 * Math.sqrt(marginal_covariance[8]));
});

it('scores a third of the blocks unseen, and pushes each free axis both ways', async () => {
  const { holdout, controls } = await gatherEvidence(linearProblem().fit, DEFAULT_LIMITS, ['z']);
  expect(holdout).toMatchObject({
    training: { count: 12 * ROWS, rms: expect.closeTo(1, 1) },
    held_out: { count: 6 * ROWS },
  });
  expect(controls.map(({ axis }) => axis)).toEqual(AXES.toSpliced(2, 1));
  for (const { forward, backward, scatter } of controls)
    expect(Math.min(forward, backward)).toBeGreaterThan(10 * scatter);
});

const AGREEING = range(BLOCKS).map(() => 0.95);

it('finds the block in which a mount was knocked', () => {
  const { blocks } = linearProblem((block) => AXES.map((axis) => (axis === 'yaw' && block >= 11 ? 0.008 : 0)));
  expect(findMove(blocks, AGREEING)).toBe(11);
});

it('finds a hard knock by the inliers that one side has lost', () => {
  expect(
    findMove(
      linearProblem().blocks,
      AGREEING.map((share, block) => (block < 5 ? 0.2 : share)),
    ),
  ).toBe(5);
});

it('does not take blocks that merely scatter for a knock', () => {
  const random = seeded(3);
  expect(findMove(linearProblem(() => [...random.numbers(7, 0.01)]).blocks, AGREEING)).toBeUndefined();
});

it('widens the stds to reach the later mount, after a knock too small to be called one', async () => {
  const [knock, yaw] = [2e-3, AXES.indexOf('yaw')];
  const { data, solve, blocks, fit } = linearProblem((block) =>
    AXES.map((_, axis) => (axis === yaw && block >= 13 ? knock : 0)),
  );
  expect(findMove(blocks, AGREEING)).toBeUndefined();
  const error = knock - solve(data)[yaw];
  expect(error).toBeGreaterThan(3.5 * jackknifeStd(fit.information, blocks)[yaw]);
  expect(error).toBeLessThan(2.5 * jackknives(fit)[0].std[yaw]);
});

it('leaves the stds alone where nothing steps', () => {
  const { blocks, fit } = linearProblem();
  expect(jackknives(fit)[0].std).toEqual(jackknifeStd(fit.information, blocks));
});
