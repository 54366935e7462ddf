import type { Compute, MatchSums } from '@rigcal/compute';
import { calibrationError, thinReturns, type Calibration, type Returns } from '@rigcal/estimation';
import { fitsToo } from '@rigcal/evidence';
import { norm, vec3At, type Pose } from '@rigcal/geometry';
import { descend } from './descend';
import type { ReferenceMap } from './reference-map';

/** Cutoffs are shares of the map's search radius. */
interface Heat {
  readonly map: 'coarse' | 'fine';
  readonly returns: number;
  readonly cutoffs: readonly number[];
}
const ROUGH: Heat = { map: 'coarse', returns: 300, cutoffs: [0.7, 0.5, 0.35, 0.25, 0.2, 0.15] };
const FINAL: Heat = { map: 'fine', returns: 1500, cutoffs: [0.7, 0.5, 0.35, 0.25, 0.2, 0.15, 0.12, 0.12] };
/** A rival may be the winner again, still creeping along a weak direction, so close finishes are run longer. */
const RUN_OFF: Heat = { ...FINAL, cutoffs: [1, 1, 1, 0.7, 0.7, ...FINAL.cutoffs] };
const ENTRANTS = { rough: 100, final: 16 };
/** Starts closer than this, in metres and radians, are one answer. */
const SAME = { translation: 0.25, rotation: 0.04 };
/** Merit halves at this much conflict, and at this many metres between the sensors. */
const HALVING = { conflict: 0.015, distance: 4 };

export interface Runner {
  readonly calibration: Calibration;
  readonly sums: MatchSums;
  readonly support: number;
  readonly conflict: number;
  /** Whether it descends from a start that runs in every heat. */
  readonly seeded: boolean;
}

interface Course {
  readonly reference: ReferenceMap;
  readonly returns: Returns;
  readonly timeOffset: number;
  conflictOf(mount: Pose): number;
}

/** Support alone would favour whatever mount makes the two views overlap most. */
const merit = ({ calibration, support, conflict }: Runner): number =>
  support /
  (1 + (conflict / HALVING.conflict) ** 2) /
  (1 + (norm(calibration.mount.translation) / HALVING.distance) ** 2);

function distinctBestFirst(runners: readonly Runner[]): Runner[] {
  const kept: Runner[] = [];
  for (const runner of runners.toSorted((a, b) => merit(b) - merit(a))) {
    const twin = kept.findIndex((other) => {
      const gap = calibrationError(runner.calibration, other.calibration);
      return norm(vec3At(gap)) < SAME.translation && norm(vec3At(gap, 3)) < SAME.rotation;
    });
    if (twin < 0) kept.push(runner);
    else if (runner.seeded) kept[twin] = { ...kept[twin], seeded: true };
  }
  return kept;
}

type Entrant = Pick<Runner, 'calibration' | 'seeded'>;

const leading = (field: readonly Entrant[], most: number): Entrant[] =>
  field.filter(({ seeded }, place) => seeded || place < most);

async function runHeat(
  compute: Compute,
  { reference, returns, conflictOf }: Course,
  heat: Heat,
  entrants: readonly Entrant[],
): Promise<Runner[]> {
  const map = reference[heat.map];
  const stage = { map, cutoffs: heat.cutoffs.map((share) => share * map.radius) };
  using cloud = compute.upload(thinReturns(returns, heat.returns).points);
  const descents = await descend(
    compute,
    reference,
    cloud,
    entrants.map(({ calibration }) => calibration),
    stage,
  );
  return distinctBestFirst(
    descents.map(({ calibration, sums }, index) => ({
      calibration,
      sums,
      support: sums.support / sums.count,
      conflict: conflictOf(calibration.mount),
      seeded: entrants[index].seeded,
    })),
  );
}

/** Takes many mounts down the coarse map and the best of them down the fine one. Returns the distinct ends, best first. */
export async function race(
  compute: Compute,
  course: Course,
  seeded: readonly Pose[],
  others: readonly Pose[],
): Promise<Runner[]> {
  const { timeOffset, conflictOf } = course;
  // Returns in empty space weed out most wrong starts before any is matched to the map.
  const plausible = others
    .map((mount) => ({ mount, conflict: conflictOf(mount) }))
    .sort((a, b) => a.conflict - b.conflict);
  const field = [...seeded, ...plausible.map(({ mount }) => mount)].map((mount, index) => ({
    calibration: { mount, timeOffset, timeDrift: 0 },
    seeded: index < seeded.length,
  }));
  const rough = await runHeat(compute, course, ROUGH, leading(field, ENTRANTS.rough));
  const finished = await runHeat(compute, course, FINAL, leading(rough, ENTRANTS.final));
  const close = finished.filter((runner) => fitsToo(runner, finished[0]));
  if (close.length < 2) return finished;
  return distinctBestFirst([
    ...(await runHeat(compute, course, RUN_OFF, close)),
    ...finished.filter((runner) => !close.includes(runner)),
  ]);
}
