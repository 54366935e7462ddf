import { expect, it } from '@jest/globals';
import { DEGREE } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { AXES, DEFAULT_LIMITS } from './axes';
import { judge } from './judge';
import { rigVerdict } from './rig-verdict';

const STDS = [1e-3, 1e-3, 1e-3, 1e-4, 1e-4, 1e-4, 1e-4];
const NONE = AXES.map(() => 0);
const covarianceOf = (stds) => Matrix.diag(stds.map((std) => std ** 2));
const residuals = { count: 1000, inlier_share: 0.95, rms: 1 };
const control = (axis, changes = {}) => ({ axis, step: 0.15, forward: 900, backward: 1000, scatter: 30, ...changes });
const candidate = (changes = {}) => ({ support: 0.6, conflict: 0.002, from_best: [0, 0, 0, 0, 0, 0], ...changes });
const FLIPPED = [0, 0, 0, 0, 0, 3.1];

const judged = (changes = {}) =>
  judge({
    method: 'map',
    limits: DEFAULT_LIMITS,
    fixed: [],
    marginal_covariance: covarianceOf(STDS).to1DArray(),
    jackknife: [],
    holdout: { over: 'time', training: residuals, held_out: residuals },
    controls: [control('x')],
    rounds: [{ change: NONE, noise: {} }],
    misfit: { plane: 1 },
    ...changes,
  });
const withStd = (axis, std) => ({ marginal_covariance: covarianceOf(STDS.with(AXES.indexOf(axis), std)).to1DArray() });
const unobservable = ({ axes }) => AXES.filter((axis) => axes[axis].status === 'unobservable');

it('passes when every axis is within its limit and nothing objects', () => {
  expect(judged()).toMatchObject({ verdict: 'pass', reasons: [], axes: { x: { status: 'estimated', std: 1e-3 } } });
});

it('reports the largest of the marginal and the jackknife stds', () => {
  const jackknife = [
    { over: 'time', blocks: 18, std: NONE.with(0, 4e-3).with(1, 1e-4) },
    { over: 'beam', blocks: 8, std: NONE.with(0, 2e-3) },
  ];
  const { axes } = judged({ jackknife });
  expect([axes.x.std, axes.y.std]).toEqual([expect.closeTo(4e-3, 9), expect.closeTo(1e-3, 9)]);
});

it('keeps the value of an axis that just misses its limit, but does not call it estimated', () => {
  const judgement = judged(withStd('yaw', 0.2 * DEGREE));
  expect(judgement).toMatchObject({ verdict: 'partial', axes: { yaw: { std: null } }, unobservable_directions: [] });
  expect(judgement.reasons).toEqual([expect.stringMatching(/^yaw is known only to ±0.20°/)]);
});

it('lists an unobservable direction that lies across two axes, and makes it large in the covariance', () => {
  const direction = NONE.with(0, -0.6).with(2, 0.8);
  const wide = covarianceOf(STDS).add(Matrix.columnVector(direction).mmul(Matrix.rowVector(direction)).mul(0.04));
  const judgement = judged({ method: 'spline', controls: [], marginal_covariance: wide.to1DArray() });
  expect(unobservable(judgement)).toEqual(['x', 'z']);
  expect(judgement.unobservable_directions).toEqual([direction.map((value) => expect.closeTo(value, 6))]);
  expect(judgement.covariance[2 * 7 + 2]).toBeGreaterThan(0.6);
  expect(judgement.reasons[1]).toMatch(/rock the rig about its x or y axis/);
});

it('does not believe a small std whose control scores no worse', () => {
  const judgement = judged({ controls: [control('x', { forward: 12, backward: -5 })] });
  expect(unobservable(judgement)).toEqual(['x']);
  expect(judgement.unobservable_directions).toHaveLength(1);
});

it('widens an axis by the part of a cross-check that its stds do not explain', () => {
  const gapped = (gap) => judged({ cross_checks: [{ by: 'loop', gap: NONE.with(2, gap), std: STDS }] });
  expect(gapped(0.0025).axes.z.std).toBeCloseTo(1e-3, 9);
  expect(gapped(0.01).axes.z.std).toBeCloseTo(Math.hypot(1e-3, 7e-3), 9);
  expect(unobservable(gapped(0.05))).toEqual(['z']);
});

it('does not judge a snapshot on time', () => {
  expect(judged({ ...withStd('time', 0.3), method: 'snapshot' }).verdict).toBe('pass');
  expect(judged(withStd('time', 0.3)).verdict).toBe('partial');
});

it("labels a fixed axis as the user's", () => {
  expect(judged({ ...withStd('z', 1e-7), fixed: ['z'] })).toMatchObject({
    verdict: 'pass',
    axes: { z: { status: 'fixed' } },
  });
});

it.each([
  ['fail', 'a wrong value scores better', { controls: [control('x', { backward: -200 })] }],
  ['fail', 'held-out residuals are larger', { holdout: { training: residuals, held_out: { ...residuals, rms: 2.5 } } }],
  ['fail', "residuals exceed the sensor's noise", { misfit: { gyro: 8 } }],
  ['fail', 'returns hang in empty space', { search: { best: candidate({ conflict: 0.2 }), rivals: [] } }],
  [
    'inconclusive',
    'a poor fit rests on a sliver',
    { misfit: { plane: 5 }, search: { best: candidate({ support: 0.02 }), rivals: [] } },
  ],
  [
    'fail',
    'the data would move a fixed axis',
    { cross_checks: [{ by: 'release', gap: NONE.with(2, 0.02), std: STDS }], fixed: ['z'] },
  ],
  ['inconclusive', 'the clock drifts as no quartz does', { drift: -6e-4 }],
  ['inconclusive', 'the last round still moved', { rounds: [{ change: NONE.with(1, 0.003), noise: {} }] }],
  ['inconclusive', 'two answers fit', { search: { best: candidate(), rivals: [candidate({ from_best: FLIPPED })] } }],
])('says %s, and claims no axis, when %s', (verdict, _, changes) => {
  const judgement = judged(changes);
  expect(judgement.verdict).toBe(verdict);
  expect(judgement.reasons).not.toEqual([]);
  expect(AXES.filter((axis) => judgement.axes[axis].status === 'estimated')).toEqual([]);
});

it('dismisses a rival that hangs in empty space, or only slides along an unobservable axis', () => {
  const against = (rival, changes = {}) =>
    judged({ ...changes, search: { best: candidate(), rivals: [candidate(rival)] } }).verdict;
  expect(against({ from_best: FLIPPED, conflict: 0.06 })).toBe('pass');
  expect(against({ from_best: [2, 0, 0, 0, 0, 0] }, withStd('x', 1))).toBe('partial');
});

it('lets a guess choose between two answers only when it is near one, and says so', () => {
  const guessed = (off) =>
    judged({
      search: {
        best: candidate({ from_guess: [0, 0, 0, 0, 0, off] }),
        rivals: [candidate({ from_best: FLIPPED, from_guess: [0, 0, 0, 0, 0, 3.1 - off] })],
      },
    });
  expect(guessed(0.1)).toMatchObject({ verdict: 'pass', reasons: [expect.stringMatching(/near the guess/)] });
  expect(guessed(1.2).verdict).toBe('inconclusive');
});

it.each([
  [['pass', 'pass'], 'pass'],
  [['pass', 'inconclusive'], 'partial'],
  [['inconclusive', 'inconclusive'], 'inconclusive'],
  [['pass', 'fail'], 'fail'],
])('joins the verdicts %j into %s', (sensors, verdict) => expect(rigVerdict(sensors)).toBe(verdict));

it('does not claim the way toward the centre of a circle that the sensor could lie anywhere on', () => {
  const tangent = Matrix.columnVector(NONE.with(1, 0.3).with(5, 1));
  const marginal_covariance = covarianceOf(STDS).add(tangent.mmul(tangent.transpose()).mul(0.01)).to1DArray();
  expect(unobservable(judged({ marginal_covariance, controls: [] }))).toEqual(['x', 'y', 'yaw']);
});

it('takes a match of one plane only from a guess', () => {
  const marginal_covariance = covarianceOf([1, 1, 1e-3, 1e-4, 1e-4, 1, 1]).to1DArray();
  const onePlane = (best) =>
    judged({ marginal_covariance, controls: [], search: { turned: false, best: candidate(best), rivals: [] } }).verdict;
  expect([onePlane({}), onePlane({ from_guess: [0, 0, 0.05, 0.02, 0, 0] })]).toEqual(['inconclusive', 'partial']);
});

it("widens an axis that an unobservable direction barely touches by the guess's uncertainty", () => {
  const slide = Matrix.columnVector(NONE.with(0, 0.02).with(2, 1));
  const marginal_covariance = covarianceOf(STDS).add(slide.mmul(slide.transpose()).mul(0.25)).to1DArray();
  expect(unobservable(judged({ marginal_covariance, controls: [] }))).toEqual(['x', 'z']);
});
