import { enterStage, type Compute } from '@rigcal/compute';
import { calibrationError, type Returns } from '@rigcal/estimation';
import { AXES, NEGLIGIBLE_CHANGE, perAxis, type Scales } from '@rigcal/evidence';
import { JointSolver } from './joint-solver';
import type { Problem } from './linearize';
import { minimise, type Minimum } from './minimise';
import { calibrations, sensorColumn, type Model } from './model';
import { findSurfaces, type Surfaces } from './surfaces';

const MOST_ROUNDS = 10;
/** The surfaces have stopped sharpening when a round leaves them this share of their thickness. */
const SHARP = 0.9;
/** A gain of χ² that is not worth another step. */
const LEAST_GAIN = 10;

export interface Round {
  /** For each sensor, how far its seven axes moved. */
  readonly changes: readonly number[][];
  /** For each LiDAR, the reference first. */
  readonly planeNoise: readonly number[];
  readonly problem: Problem;
}

export interface Converged extends Minimum, Disposable {
  readonly rounds: readonly Round[];
  readonly problem: Problem;
  readonly surfaces: Surfaces;
  /** Undefined if the equations are singular. */
  readonly solver: JointSolver | undefined;
}

export interface Observations {
  /** The reference's first. */
  readonly clouds: readonly Returns[];
  readonly limits: Scales;
  /** All but the surfaces. It is asked anew each round, so that noise levels can follow the residuals. */
  problemAt(model: Model): Problem;
}

/** Only a round that has left the surfaces about as thick as it found them can be the last. */
const isSharp = (rounds: readonly Round[]): boolean =>
  rounds.length > 1 && rounds[rounds.length - 1].planeNoise[0] > SHARP * rounds[rounds.length - 2].planeNoise[0];

function hasSettled(model: Model, solver: JointSolver | undefined, { changes }: Round, limits: Scales): boolean {
  const negligible = perAxis(limits).map((limit) => NEGLIGIBLE_CHANGE * limit);
  const stands = (change: readonly number[], sensor: number) => {
    const stds = solver?.frozenMapStds(sensorColumn(model, sensor), AXES.length) ?? negligible;
    return change.every((value, axis) => Math.abs(value) < Math.max(stds[axis], negligible[axis]));
  };
  return changes.every(stands);
}

/** Map rounds: find the planes under the model, fit the model and the planes together, and repeat until nothing moves. */
export async function converge(
  compute: Compute,
  start: Model,
  { clouds, limits, problemAt }: Observations,
): Promise<Converged> {
  const rounds: Round[] = [];
  for (let model = start; ;) {
    enterStage('finding planes');
    const surfaces = await findSurfaces(compute, model, clouds);
    enterStage('spline fits');
    const problem = { ...problemAt(model), surfaces };
    const minimum = await minimise(
      { ...model, planes: surfaces.planes },
      problem,
      rounds.length === 0 ? 2 : 1,
      LEAST_GAIN,
    );
    const before = calibrations(model);
    model = minimum.model;
    const changes = calibrations(model).map((calibration, sensor) =>
      calibrationError(calibration, before[sensor]).slice(0, AXES.length),
    );
    rounds.push({
      changes,
      planeNoise: surfaces.sightings.map(({ noise }) => noise),
      problem: { ...problem, surfaces: undefined },
    });
    const isLast = rounds.length === MOST_ROUNDS;
    if (isLast || isSharp(rounds)) {
      const solver = JointSolver.of(minimum.system, 0);
      if (isLast || hasSettled(model, solver, rounds[rounds.length - 1], limits))
        return { ...minimum, rounds, problem, surfaces, solver, [Symbol.dispose]: () => surfaces[Symbol.dispose]() };
    }
    surfaces[Symbol.dispose]();
  }
}
