import type { Compute } from '@rigcal/compute';
import { calibrationError, motionBetween, thinReturns, timesWithin } from '@rigcal/estimation';
import type { Calibration, LidarData, Returns, Track } from '@rigcal/estimation';
import { fitsToo, type CandidateScore, type Evidence } from '@rigcal/evidence';
import { leastBy, logRotation, norm, poseError, scramble, vec3At, type Pose } from '@rigcal/geometry';
import { descend, type Descent } from './descend';
import { FreeSpace } from './free-space';
import { handEyeMounts } from './hand-eye';
import { heightAbove, outline, type Outline } from './main-planes';
import { GRID_REACH, searchMounts } from './plane-search';
import { coarseVoxel, type ReferenceMap } from './reference-map';
import { viewAround } from './view';

const ROUGH_RETURNS = 500;
const FINALIST_RETURNS = 3000;
const FINALISTS = 8;
/** Cutoffs as shares of the map's search radius. */
const ROUGH_CUTOFFS = [1, 0.7, 0.5, 0.35, 0.25, 0.2, 0.15, 0.15];
const FINE_CUTOFFS = [0.5, 0.35, 0.25, 0.2, 0.15, 0.12, 0.12];
/** Starts closer than this, in metres and radians, are one answer. */
const SAME = { translation: 0.25, rotation: 0.04 };
/** One return in empty space outweighs this many on a surface. */
const CONFLICT_WEIGHT = 5;
/** Once the rig has turned this far, in radians, only the true mount keeps the returns on the map throughout. */
const TELLING_TURN = 1;
/** The share of matched returns on their planes that shows a start to be right. */
const CONVINCING = 0.8;
const VIEW = { instant: 0.25, stretch: 5, returns: 100_000 };

export interface Start {
  readonly calibration: Calibration;
  readonly search: NonNullable<Evidence['search']>;
}

interface Pair {
  readonly reference: ReferenceMap;
  readonly lidar: LidarData;
  /** An instant in the middle of the sensor's data, on its clock. */
  readonly time: number;
  readonly timeOffset: number;
  readonly hinted?: Pose;
}

function views(
  compute: Compute,
  { reference, lidar, time, timeOffset }: Pair,
  halfSpan: number,
): Promise<Float32Array[]> {
  const span = reference.still ? Infinity : halfSpan;
  const sensor = reference.still ? { ...lidar, track: reference.track } : lidar;
  return Promise.all([
    viewAround(compute, reference, time + timeOffset, span, VIEW.returns),
    viewAround(compute, sensor, time, span, VIEW.returns),
  ]);
}

/** The main plane, usually the ground, fits almost any start, so it gets a quarter of the say. */
function tellingReturns(view: Float32Array, { planes: [main] }: Outline, time: number, voxel: number): Returns {
  const sides: number[][] = [[], []];
  for (let at = 0; at < view.length; at += 4)
    sides[main && Math.abs(heightAbove(main, vec3At(view, at))) < voxel ? 0 : 1].push(at);
  const chosen = sides.flatMap((side, index) =>
    side.filter((at) => scramble(at) * side.length < FINALIST_RETURNS * [0.25, 0.75][index]),
  );
  return {
    points: Float32Array.from(chosen.flatMap((at) => [...vec3At(view, at), time])),
    beams: new Uint16Array(chosen.length),
  };
}

async function searchShapes(compute: Compute, pair: Pair): Promise<{ mounts: Pose[]; returns: Returns }> {
  const cell = coarseVoxel(pair.reference.voxel);
  const [referenceView, sensorView] = await views(compute, pair, VIEW.stretch);
  const reference = await outline(compute, referenceView, cell, GRID_REACH * cell, 6);
  const sensor = await outline(compute, sensorView, cell, GRID_REACH * cell, 3);
  return {
    mounts: searchMounts(reference, sensor, cell),
    returns: tellingReturns(sensorView, sensor, pair.time, pair.reference.voxel),
  };
}

function distinctBestFirst(descents: readonly Descent[]): Descent[] {
  const same = (a: Descent, b: Descent) => {
    const gap = calibrationError(a.calibration, b.calibration);
    return norm(vec3At(gap)) < SAME.translation && norm(vec3At(gap, 3)) < SAME.rotation;
  };
  return descents
    .toSorted((a, b) => b.sums.support - a.sums.support)
    .reduce<Descent[]>((kept, next) => (kept.some((other) => same(next, other)) ? kept : [...kept, next]), []);
}

async function race(
  compute: Compute,
  { reference, timeOffset }: Pair,
  mounts: readonly Pose[],
  returns: Returns,
): Promise<Descent[]> {
  let descents: Descent[] = [];
  let starts = mounts.map((mount) => ({ mount, timeOffset, timeDrift: 0 }));
  for (const [map, shares, most] of [
    [reference.coarse, ROUGH_CUTOFFS, ROUGH_RETURNS],
    [reference.fine, FINE_CUTOFFS, FINALIST_RETURNS],
  ] as const) {
    using cloud = compute.upload(thinReturns(returns, most).points);
    descents = distinctBestFirst(
      await descend(compute, reference, cloud, starts, { map, cutoffs: shares.map((share) => share * map.radius) }),
    );
    starts = descents.slice(0, FINALISTS).map(({ calibration }) => calibration);
  }
  return descents;
}

async function choose(compute: Compute, pair: Pair, finalists: readonly Descent[]): Promise<Start | undefined> {
  if (!(finalists[0]?.sums.inliers > 0)) return undefined;
  const [reference, sensor] = (await views(compute, pair, VIEW.instant)).map((view) => new FreeSpace(view));
  const { hinted } = pair;
  const ranked = finalists
    .map(({ calibration, sums }) => ({
      calibration,
      support: sums.support / sums.count,
      conflict: reference.conflictWith(sensor, calibration.mount),
    }))
    .sort((a, b) => b.support * (1 - CONFLICT_WEIGHT * b.conflict) - a.support * (1 - CONFLICT_WEIGHT * a.conflict));
  const fromGuess = ({ mount }: Calibration) => hinted && poseError(mount, hinted);
  const best = leastBy(
    ranked.filter((each) => fitsToo(each, ranked[0])),
    ({ calibration }) => Math.hypot(...(fromGuess(calibration) ?? [])),
  );
  const scoreOf = ({ calibration, ...fitness }: (typeof ranked)[number]): CandidateScore => ({
    ...fitness,
    from_best: poseError(calibration.mount, best.calibration.mount),
    from_guess: fromGuess(calibration),
  });
  return {
    calibration: best.calibration,
    search: { best: scoreOf(best), rivals: ranked.filter((each) => each !== best).map(scoreOf) },
  };
}

const turnsEnough = (track: Track): boolean =>
  timesWithin(track, 0.5).some(
    (time) => norm(logRotation(motionBetween(track, track.from, time).rotation)) > TELLING_TURN,
  );

/** A start from nothing: from the two LiDARs' motion where that tells, else from the shapes they see. A hint only joins the race. */
export async function findStart(
  compute: Compute,
  reference: ReferenceMap,
  lidar: LidarData,
  timeOffset: number,
  hinted?: Pose,
): Promise<Start | undefined> {
  const time = (lidar.track.from + lidar.track.to) / 2;
  const pair = { reference, lidar, time, timeOffset, hinted };
  const known = [
    ...(hinted ? [hinted] : []),
    ...(reference.still ? [] : handEyeMounts(reference.track, lidar.track, timeOffset)),
  ];
  if (turnsEnough(reference.track)) {
    const finalists = await race(compute, pair, known, lidar.returns);
    if (finalists[0]?.sums.inliers > CONVINCING * finalists[0]?.sums.matched) return choose(compute, pair, finalists);
  }
  const { mounts, returns } = await searchShapes(compute, pair);
  return choose(
    compute,
    pair,
    await race(compute, pair, [...known, ...mounts], turnsEnough(reference.track) ? lidar.returns : returns),
  );
}
