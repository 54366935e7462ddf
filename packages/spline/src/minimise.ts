import { JointSolver, planeGradient } from './joint-solver';
import { linearize, roomForRows, type Linearization, type Problem } from './linearize';
import { nudgeModel, type Model } from './model';
import { negated } from './vectors';

/** The band's diagonal is huge beside the calibration's curvature, so even this little damping is felt. */
const FIRST_DAMPING = 1e-9;
const MOST_REJECTIONS = 5;
const STEP_TOLERANCE = 1e-3;

export interface Minimum {
  readonly model: Model;
  /** At that model. Its rows, and the backend's, belong to it until the next linearisation. */
  readonly system: Linearization;
}

/** Levenberg-Marquardt, for at most so many steps, or until a step gains less than `leastGain` of χ². */
export async function minimise(start: Model, problem: Problem, steps: number, leastGain: number): Promise<Minimum> {
  const rows = roomForRows(start, problem);
  let [model, system] = [start, await linearize(start, problem, rows)];
  for (let taken = 0, rejected = 0, damping = 0; taken < steps && rejected < MOST_REJECTIONS;) {
    const downhill = { rig: negated(system.gradient), planes: negated(planeGradient(system.planeSums)) };
    const step = await JointSolver.of(system, damping)?.solve(downhill, STEP_TOLERANCE);
    const tried = step ? nudgeModel(model, step) : model;
    const outcome = await linearize(tried, problem, rows);
    const gain = system.cost - outcome.cost;
    if (step && gain > -leastGain) {
      [model, system, damping] = [tried, outcome, damping / 100];
      taken = gain < leastGain ? steps : taken + 1;
    } else {
      system = await linearize(model, problem, rows);
      damping = Math.max(100 * damping, FIRST_DAMPING);
      rejected++;
    }
  }
  return { model, system };
}
