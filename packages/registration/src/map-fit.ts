import {
  totalOf,
  CUTOFF_STDS,
  noiseOf,
  OUTLIER_COST,
  WEIGHTED_VARIANCE,
  type Cloud,
  type Compute,
  type MatchSums,
} from '@rigcal/compute';
import { anchored, BLOCKS, calibrationError, nudgeCalibration } from '@rigcal/estimation';
import type { Anchor, Calibration, Returns, Span } from '@rigcal/estimation';
import {
  AXES,
  gaussNewtonStep,
  type Block,
  type Evidence,
  type Fit,
  type Grouping,
  type Score,
} from '@rigcal/evidence';
import { clamp, invertDefinite, range, sum } from '@rigcal/geometry';
import { sortIntoCells, type SortedReturns } from './cells';
import { blockOf, gateFor, unitVariance } from './descend';
import type { ReferenceMap } from './reference-map';

const MOST_ROUNDS = 25;
/** The fit stops when no axis moves by more than this share of its marginal std. */
const SETTLED = 0.3;
/**
 * In metres. Ground seen at a glancing angle shows next to no noise, and must not narrow the cutoff until the walls
 * fall outside it. Beyond the widest, hedges and kerbs would feed their roughness back as noise.
 */
const CUTOFF = { least: 0.06, most: 0.15 };
/** Scan lines that slide over each other on a bare wall can cost this share of the returns their plane. */
const PATTERN_SHARE = 0.002;

/** One LiDAR's returns against the fine map. Every evaluation shares that map, and so its cached planes. */
export class MapFit implements Disposable {
  calibration: Calibration;
  readonly rounds: Evidence['rounds'] = [];
  private cutoff = CUTOFF.most;
  private readonly cloud: Cloud;

  private constructor(
    private readonly compute: Compute,
    private readonly reference: ReferenceMap,
    private readonly sorted: SortedReturns,
    private readonly anchor: Anchor,
  ) {
    this.cloud = compute.upload(sorted.returns.points);
    this.calibration = anchor.start;
  }

  static async of(
    compute: Compute,
    reference: ReferenceMap,
    returns: Returns,
    span: Span,
    anchor: Anchor,
  ): Promise<MapFit> {
    return new MapFit(compute, reference, await sortIntoCells(compute, reference, returns, span, anchor.start), anchor);
  }

  private match(
    runs: readonly { first: number; count: number }[],
    calibrations: readonly Calibration[],
  ): Promise<MatchSums[]> {
    const { fine, path } = this.reference;
    const trials = calibrations.flatMap((calibration) =>
      runs.map(({ first, count }) => ({ ...calibration, first, count })),
    );
    return this.compute.matchMounts(fine, this.cloud, path, trials, gateFor(fine, this.cutoff));
  }

  /** Cells are sorted so that each block of the primary grouping is one run. */
  private primaryRuns(blocks: readonly number[]): { first: number; count: number }[] {
    return blocks.map((block) => {
      const cells = this.sorted.cells.filter((cell) => cell.blocks[this.sorted.primary] === block);
      return { first: cells[0]?.first ?? 0, count: sum(cells.map(({ count }) => count)) };
    });
  }

  /** Gauss-Newton, matching anew and reading the noise from the residuals at each step. */
  async converge(): Promise<void> {
    for (let settled = false; !settled && this.rounds.length < MOST_ROUNDS;) {
      const [sums] = await this.match([{ first: 0, count: this.cloud.count }], [this.calibration]);
      if (sums.inliers === 0) return;
      const equations = anchored(blockOf(sums, unitVariance(sums)), this.calibration, this.anchor);
      const next = nudgeCalibration(this.calibration, gaussNewtonStep(equations));
      const change = calibrationError(next, this.calibration).slice(0, AXES.length);
      const cutoff = clamp(CUTOFF_STDS * noiseOf(sums), CUTOFF.least, CUTOFF.most);
      const variances = invertDefinite(equations.information).diag();
      settled =
        Math.abs(cutoff / this.cutoff - 1) < 0.1 &&
        change.every((value, axis) => value ** 2 < SETTLED ** 2 * variances[axis]);
      this.rounds.push({ change, noise: { plane: noiseOf(sums) } });
      [this.calibration, this.cutoff] = [next, cutoff];
    }
  }

  async examine(): Promise<Fit & { total: MatchSums; overTime: Block[]; inlierShares: number[] }> {
    const byCell = await this.match(this.sorted.cells, [this.calibration]);
    const total = totalOf(byCell);
    const variance = unitVariance(total);
    const sumsOver = (over: Grouping) =>
      range(BLOCKS[over]).map((block) =>
        totalOf(byCell.filter((_, cell) => this.sorted.cells[cell].blocks[over] === block)),
      );
    const byTime = sumsOver('time');
    const groupings = (this.reference.still ? (['space', 'beam'] as const) : (['time', 'space', 'beam'] as const)).map(
      (over) => ({ over, blocks: sumsOver(over).map((sums) => blockOf(sums, variance)) }),
    );
    // A return beyond the map scores as the typical one on it, or sliding over the map's edge would pass for evidence.
    const typical = total.support / Math.max(total.matched, 1);
    const scoreOf = ({ count, matched, inliers, support, squares }: MatchSums): Score => ({
      chi2: OUTLIER_COST * (count - support - typical * (count - matched)),
      count: matched,
      inliers,
      squares: squares / variance / WEIGHTED_VARIANCE,
    });
    const score: Fit['score'] = async (steps, blocks) => {
      const sums = await this.match(
        this.primaryRuns(blocks),
        steps.map((step) => nudgeCalibration(this.calibration, step)),
      );
      return steps.map((_, step) => sums.slice(step * blocks.length, (step + 1) * blocks.length).map(scoreOf));
    };
    return {
      information: anchored(blockOf(total, variance), this.calibration, this.anchor).information,
      groupings,
      score,
      bias: PATTERN_SHARE * OUTLIER_COST,
      total,
      overTime: byTime.map((sums) => blockOf(sums, variance)),
      inlierShares: byTime.map(({ inliers, matched }) => inliers / Math.max(matched, 1)),
    };
  }

  [Symbol.dispose](): void {
    this.cloud[Symbol.dispose]();
  }
}
