import {
  anchored,
  BLOCKS,
  driftStd,
  motionBetween,
  nudgeCalibration,
  referenceTime,
  slopesOf,
  timeBlock,
  timesWithin,
} from '@rigcal/estimation';
import type { Calibration, Finding, Track } from '@rigcal/estimation';
import {
  AXES,
  findMove,
  gatherEvidence,
  gaussNewtonStep,
  joinBlocks,
  type Block,
  type Evidence,
  type Fit,
  type Score,
} from '@rigcal/evidence';
import { compose, DEGREE, poseError, range, robustStd, sum } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { handEyeMounts } from './hand-eye';
import type { Obstacle, Registration } from './register-lidar';

const SPAN = 1;
const STEP = 0.25;
const ROUNDS = 8;
const KNEE = 3;
/** What sound odometry errs by over one span, in metres and radians. */
const ORDINARY = { translation: 0.015, rotation: 0.25 * DEGREE };
/** The odometry is piecewise linear, so its derivative by time is taken across several scans. */
const DIFFERENCES = [1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 0.1, 1e-3];

/** A · X against X · B, over one span. */
function disagreement(reference: Track, sensor: Track, time: number, calibration: Calibration): number[] {
  const a = motionBetween(reference, referenceTime(calibration, time), referenceTime(calibration, time + SPAN));
  return poseError(compose(calibration.mount, motionBetween(sensor, time, time + SPAN)), compose(a, calibration.mount));
}

const weightOf = (relative: number): number => 1 / (1 + (relative / KNEE) ** 2);

/** Spans overlap, so each counts for only its own step of time. */
const SHARE = STEP / SPAN;

function scoreOf(errors: readonly number[]): Score {
  const inliers = errors.filter((error) => Math.abs(error) < KNEE);
  const chi2 = -SHARE * KNEE ** 2 * sum(errors.map((error) => Math.log(weightOf(error))));
  return { chi2, count: errors.length, inliers: inliers.length, squares: sum(inliers.map((error) => error ** 2)) };
}

/** The disagreements of two tracks over the spans that start at some times, by blocks of time. */
class Disagreements {
  noise = { displacement: 1, turn: 1 };
  private readonly byBlock: number[][];

  constructor(
    private readonly reference: Track,
    private readonly sensor: Track,
    private readonly times: readonly number[],
  ) {
    const span = { from: times[0], to: times[times.length - 1] };
    this.byBlock = range(BLOCKS.time).map((block) => times.filter((time) => timeBlock(time, span) === block));
  }

  readNoise(calibration: Calibration): void {
    const errors = this.times.map((time) => disagreement(this.reference, this.sensor, time, calibration));
    const noiseFrom = (first: number) =>
      Math.max(robustStd(errors.flatMap((error) => error.slice(first, first + 3))), 1e-5);
    this.noise = { displacement: noiseFrom(0), turn: noiseFrom(3) };
  }

  /** In units of their noise. */
  errors(block: number, calibration: Calibration): number[] {
    const { reference, sensor, noise } = this;
    return this.byBlock[block].flatMap((time) =>
      disagreement(reference, sensor, time, calibration).map(
        (error, k) => error / (k < 3 ? noise.displacement : noise.turn),
      ),
    );
  }

  linearize(calibration: Calibration): Block[] {
    return range(BLOCKS.time).map((block) => {
      const errors = this.errors(block, calibration);
      const slopes = slopesOf(
        (trial) => this.errors(block, trial),
        calibration,
        (unknown) => DIFFERENCES[unknown],
      );
      const weighted = slopes.clone().mulRowVector(errors.map((error) => SHARE * weightOf(error)));
      return {
        information: weighted.mmul(slopes.transpose()),
        gradient: weighted.mmul(Matrix.columnVector(errors)).getColumn(0),
      };
    });
  }
}

/**
 * Places a LiDAR that shares no surface with any other by the motion it shares with the reference. That is several
 * times coarser than a map, and the stds say so.
 */
export async function fitMotion(
  reference: Track,
  sensor: Track,
  { hint, limits, timeOffset }: Registration,
): Promise<Finding | Obstacle> {
  const [mount] = handEyeMounts(reference, sensor, timeOffset);
  const times = timesWithin({ from: sensor.from, to: sensor.to - SPAN }, STEP);
  if (!mount || times.length < 2 * BLOCKS.time) return 'unseen';
  const terms = new Disagreements(reference, sensor, times);
  const anchor = { start: { mount, timeOffset, timeDrift: 0 }, hint };

  let calibration: Calibration = anchor.start;
  const rounds: Evidence['rounds'] = [];
  while (rounds.length < ROUNDS) {
    terms.readNoise(calibration);
    const step = gaussNewtonStep(anchored(joinBlocks(terms.linearize(calibration)), calibration, anchor));
    calibration = nudgeCalibration(calibration, step);
    rounds.push({ change: step.slice(0, AXES.length), noise: terms.noise });
  }

  const blocks = terms.linearize(calibration);
  const allInliers = blocks.map(() => 1);
  if (findMove(blocks, allInliers) !== undefined) return 'loose';
  const fit: Fit = {
    information: anchored(joinBlocks(blocks), calibration, anchor).information,
    groupings: [{ over: 'time', blocks }],
    score: async (steps, scored) =>
      steps.map((step) => scored.map((block) => scoreOf(terms.errors(block, nudgeCalibration(calibration, step))))),
  };
  const evidence: Evidence = {
    method: 'motion',
    limits,
    fixed: [...hint.fixed],
    ...(await gatherEvidence(fit, limits, hint.fixed)),
    rounds,
    misfit: {
      displacement: terms.noise.displacement / ORDINARY.translation,
      turn: terms.noise.turn / ORDINARY.rotation,
    },
  };
  return { calibration, driftStd: driftStd(fit.information), evidence };
}
