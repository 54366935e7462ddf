import { totalOf, CUTOFF_STDS, MOUNT_UNKNOWNS, noiseOf, OUTLIER_COST, stillPath } from '@rigcal/compute';
import type { Compute, MatchSums } from '@rigcal/compute';
import { DEGREE, expRotation, IDENTITY, invertDefinite, norm, nudge, poseError, range } from '@rigcal/geometry';
import { scale, scramble, solveVector, transform, vec3At, type Pose } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import type { Drive } from './drive';
import { check, type Pass } from './measurement';

const NOISE = 0.01;
const RADIUS = 0.5;
const TRAINING = [0, 2, 3, 5];
const HELD_OUT = [1, 4];
const START = nudge(IDENTITY, [0.08, -0.07, 0.05, 0, 0, 0]);
const MOST_ITERATIONS = 20;
const CONTROLS = range(6).map((axis) => range(6).map((k) => (k !== axis ? 0 : axis < 3 ? 0.05 : DEGREE)));

export interface MapSample {
  readonly map: Float32Array;
  readonly targets: Float32Array;
  readonly pose: Pose;
}

const gaussian = (seed: number) =>
  Math.sqrt(-2 * Math.log(1 - scramble(2 * seed))) * Math.cos(2 * Math.PI * scramble(2 * seed + 1));

/** Six maps, each three whole scans moved by a known pose, and the middle scan with noise. The true mount is identity. */
export const mapSamples = ({ sweeps }: Drive): MapSample[] =>
  range(6).map((i) => {
    const window = sweeps.slice(3 * (i >> 1), 3 * (i >> 1) + 3).map(({ points }) => points);
    const pose = { translation: scale([0.4, 0.2, 0.1], i), rotation: expRotation(scale([0.01, -0.02, 0.03], i)) };
    const map = new Float32Array(window.flatMap((points) => Array.from(points)));
    for (let at = 0; at < map.length; at += 4) map.set([...transform(pose, vec3At(map, at)), 1], at);
    return { map, pose, targets: window[1].map((value, at) => (at % 4 < 3 ? value + NOISE * gaussian(at) : 0)) };
  });

const informationOf = ({ hessian }: MatchSums) =>
  Matrix.from1DArray(MOUNT_UNKNOWNS, MOUNT_UNKNOWNS, hessian).subMatrix(0, 5, 0, 5);

/** Uploads, fits, refits without each training sample, and scores the fit and six wrong mounts on the held-out ones. */
async function fitAndExamine(compute: Compute, samples: readonly MapSample[]) {
  const scenes = samples.map(({ map, targets, pose }) => ({
    surface: compute.index(compute.upload(map), RADIUS),
    returns: compute.upload(targets),
    path: stillPath(pose),
  }));
  let cutoff = RADIUS / 2;

  /** For each trial, the sums over its samples. A sample's trials go in one batch. */
  async function match(trials: readonly { mount: Pose; over: readonly number[] }[]): Promise<MatchSums[]> {
    const bySample = await Promise.all(
      scenes.map(({ surface, returns, path }, sample) => {
        const runs = trials.map(({ mount, over }) => {
          return { mount, first: 0, count: over.includes(sample) ? returns.count : 0, timeOffset: 0, timeDrift: 0 };
        });
        return compute.matchMounts(surface, returns, path, runs, { reach: RADIUS, cutoff });
      }),
    );
    return trials.map((_, trial) => totalOf(bySample.map((sums) => sums[trial])));
  }

  async function fit(start: Pose, subsets: readonly number[][]) {
    let trials = subsets.map((over) => ({ mount: start, over }));
    for (let iterations = 1; ; iterations++) {
      const sums = await match(trials);
      const steps = sums.map((each) =>
        solveVector(
          informationOf(each),
          Array.from(each.gradient.subarray(0, 6), (g) => -g),
        ),
      );
      trials = trials.map(({ mount, over }, trial) => ({ mount: nudge(mount, steps[trial]), over }));
      cutoff = Math.min(cutoff, CUTOFF_STDS * noiseOf(sums[0]) + 2 * norm(vec3At(steps[0])));
      const settled = steps.every((step) => norm(vec3At(step)) < 1e-5 && norm(vec3At(step, 3)) < 1e-6);
      if (settled || iterations === MOST_ITERATIONS)
        return { mounts: trials.map(({ mount }) => mount), sums, iterations };
    }
  }

  const { mounts, sums, iterations } = await fit(START, [TRAINING]);
  const jackknife = await fit(
    mounts[0],
    TRAINING.map((left) => TRAINING.filter((sample) => sample !== left)),
  );
  const candidates = [mounts[0], ...CONTROLS.map((push) => nudge(mounts[0], push))];
  const [own, ...wrong] = await match(candidates.map((mount) => ({ mount, over: HELD_OUT })));
  for (const { surface, returns } of scenes)
    [surface, surface.cloud, returns].forEach((held) => held[Symbol.dispose]());
  const noise = noiseOf(sums[0]);
  return {
    errors: [...mounts, ...jackknife.mounts].map((mount) => poseError(mount, IDENTITY)),
    stds: invertDefinite(informationOf(sums[0]))
      .diag()
      .map((variance) => noise * Math.sqrt(variance)),
    rises: wrong.map(({ support }) => OUTLIER_COST * (own.support - support)),
    noise,
    iterations,
  };
}

export async function timeMap(compute: Compute, samples: readonly MapSample[]): Promise<Pass> {
  const started = performance.now();
  const answer = await fitAndExamine(compute, samples);
  const milliseconds = [performance.now() - started];
  const isClose = (error: number[]) => norm(vec3At(error)) < 1e-3 && norm(vec3At(error, 3)) < 0.01 * DEGREE;
  check(answer.errors.every(isClose), 'every fit within 1 mm and 0.01° of identity', answer.errors);
  check(Math.min(...answer.rises) > 9, 'every control to score worse', answer.rises);
  return { milliseconds, answer };
}
