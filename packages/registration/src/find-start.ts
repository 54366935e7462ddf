import { enterStage, type Compute } from '@rigcal/compute';
import {
  motionBetween,
  timesWithin,
  type Calibration,
  type LidarData,
  type Returns,
  type Track,
} from '@rigcal/estimation';
import { fitsToo, type CandidateScore, type Evidence } from '@rigcal/evidence';
import { leastBy, logRotation, norm, poseError, scramble, vec3At, type Pose } from '@rigcal/geometry';
import { FreeSpace } from './free-space';
import { handEyeMounts } from './hand-eye';
import { heightAbove, outline, type Outline } from './main-planes';
import { GRID_REACH, searchMounts } from './plane-search';
import { race, type Runner } from './race';
import { coarseVoxel, type ReferenceMap } from './reference-map';
import { viewAround } from './view';

const TELLING_RETURNS = 1500;
const MAIN_PLANES = { reference: 8, sensor: 5 };
/** Once the rig has turned this far, in radians, only the true mount keeps the returns on the map throughout. */
const TELLING_TURN = 1;
/** The share of matched returns on their planes that shows a start to be right. */
const CONVINCING = 0.8;
const VIEW = { instant: 0.25, stretch: 5, returns: 100_000 };

interface Start {
  readonly calibration: Calibration;
  readonly search: NonNullable<Evidence['search']>;
}

interface Pair {
  readonly reference: ReferenceMap;
  readonly lidar: LidarData;
  /** An instant in the middle of the sensor's data, on its clock. */
  readonly time: number;
  readonly timeOffset: number;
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
    side.filter((at) => scramble(at) * side.length < TELLING_RETURNS * [0.25, 0.75][index]),
  );
  return {
    points: Float32Array.from(chosen.flatMap((at) => [...vec3At(view, at), time])),
    beams: new Uint16Array(chosen.length),
  };
}

async function searchShapes(compute: Compute, pair: Pair): Promise<{ mounts: Pose[]; returns: Returns }> {
  const cell = coarseVoxel(pair.reference.voxel);
  const [referenceView, sensorView] = await views(compute, pair, VIEW.stretch);
  const reference = await outline(compute, referenceView, cell, GRID_REACH * cell, MAIN_PLANES.reference);
  const sensor = await outline(compute, sensorView, cell, GRID_REACH * cell, MAIN_PLANES.sensor);
  return {
    mounts: searchMounts(reference, sensor, cell),
    returns: tellingReturns(sensorView, sensor, pair.time, pair.reference.voxel),
  };
}

/** The winner, or of those that fit as well, the nearest to the guess. */
function choose(runners: readonly Runner[], turned: boolean, hinted?: Pose): Start | undefined {
  if (!(runners[0]?.sums.inliers > 0)) return undefined;
  const fromGuess = ({ mount }: Calibration) => hinted && poseError(mount, hinted);
  const best = leastBy(
    runners.filter((runner) => fitsToo(runner, runners[0])),
    ({ calibration }) => Math.hypot(...(fromGuess(calibration) ?? [])),
  );
  const scoreOf = ({ calibration, support, conflict }: Runner): CandidateScore => ({
    support,
    conflict,
    from_best: poseError(calibration.mount, best.calibration.mount),
    from_guess: fromGuess(calibration),
  });
  return {
    calibration: best.calibration,
    search: { turned, best: scoreOf(best), rivals: runners.filter((runner) => runner !== best).map(scoreOf) },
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
  enterStage('first guesses');
  const time = (lidar.track.from + lidar.track.to) / 2;
  const pair = { reference, lidar, time, timeOffset };
  const [referenceSpace, sensorSpace] = (await views(compute, pair, VIEW.instant)).map((view) => new FreeSpace(view));
  const course = {
    reference,
    returns: lidar.returns,
    timeOffset,
    conflictOf: (mount: Pose) => referenceSpace.conflictWith(sensorSpace, mount),
  };
  const known = [
    ...(hinted ? [hinted] : []),
    ...(reference.still ? [] : handEyeMounts(reference.track, lidar.track, timeOffset)),
  ];
  const turned = turnsEnough(reference.track);
  if (turned) {
    const runners = await race(compute, course, known, []);
    if (runners[0]?.sums.inliers > CONVINCING * runners[0]?.sums.matched) return choose(runners, turned, hinted);
  }
  const { mounts, returns } = await searchShapes(compute, pair);
  return choose(await race(compute, turned ? course : { ...course, returns }, known, mounts), turned, hinted);
}
