import { norm, poseError, Scatter, transform, vec3At, type Pose, type Vec3 } from '@rigcal/geometry';
import { keepReturns, type Returns } from './returns';
import { timesWithin, type Track } from './track';

/** The body is looked for in a cube of so many cells each way, centred on the sensor. */
const CELL = 0.2;
const SIDE = 26;
const REACH = (CELL * (SIDE - 2)) / 2;
const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => x + SIDE * (y + SIDE * z))));
/** Views are this far apart in metres plus radians, and are judged so many at a time. */
const VIEW_SPACING = 0.25;
const VIEWS = 8;
/** Seconds between the poses that may be new viewpoints. */
const VIEWPOINT_STEP = 0.1;
const PERSISTENT_VIEWS = 6;
/** A floor or wall is no thicker than this, and hides what is behind it. */
const THICKNESS = 0.04;
const MOST_SEEN_THROUGH = 0.05;
const WITNESSES_PER_VIEW = 40;

/** x, y, z and time. */
type Return = readonly [number, number, number, number];

interface View {
  readonly poseAt: (time: number) => Pose;
  /** The first return of each occupied cell. */
  readonly firsts: Map<number, Return>;
  /** A few returns from all over the scene. */
  readonly witnesses: readonly Return[];
}

/** Returns beyond reach share cell 0, which is in the cube's empty rim. */
function cellAt(points: Float32Array, at: number): number {
  const x = points[at], y = points[at + 1], z = points[at + 2]; // prettier-ignore
  if (!(x * x + y * y + z * z < REACH * REACH)) return 0;
  return ((x / CELL + SIDE / 2) | 0) + SIDE * (((y / CELL + SIDE / 2) | 0) + SIDE * ((z / CELL + SIDE / 2) | 0));
}

const returnAt = (points: Float32Array, at: number): Return => [
  points[at],
  points[at + 1],
  points[at + 2],
  points[at + 3],
];

const inWorld = ({ poseAt }: View, seen: Return): Vec3 => transform(poseAt(seen[3]), vec3At(seen));

function witnessesOf(points: Float32Array): Return[] {
  const count = points.length / 4;
  const length = Math.min(count, WITNESSES_PER_VIEW);
  return Array.from({ length }, (_, index) => returnAt(points, 4 * Math.floor(((index * 0.618034) % 1) * count)));
}

/** The ground stays put in a rover's frame too. Unlike a deck, it is a plane of the world with nothing behind it. */
function isFloorOrWall(scatter: Scatter, sensor: Vec3, placeWitnesses: () => readonly Vec3[]): boolean {
  scatter.solve();
  const { variances, normal, mean } = scatter;
  if (variances[0] > THICKNESS ** 2) return false;
  const height = (p: Vec3) =>
    normal[0] * (p[0] - mean[0]) + normal[1] * (p[1] - mean[1]) + normal[2] * (p[2] - mean[2]);
  const witnesses = placeWitnesses();
  const up = Math.sign(height(sensor));
  let behind = 0;
  for (const p of witnesses) {
    const distance = Math.abs(p[0] - mean[0]) + Math.abs(p[1] - mean[1]) + Math.abs(p[2] - mean[2]);
    if (up * height(p) < -THICKNESS * (2 + distance)) behind++;
  }
  return behind <= MOST_SEEN_THROUGH * witnesses.length;
}

/** Learns where a LiDAR sees its own robot or operator: what stays put in its frame while the rig moves. */
export class BodyMask {
  /** No return from farther away can be the body's. */
  static readonly REACH = REACH;
  isEmpty = true;
  private readonly votes = new Map<number, number>();
  private readonly masked = new Uint8Array(SIDE ** 3);
  private ballots = 0;
  private views: View[] = [];
  private viewpoint: Pose | undefined;

  /** Whether the return that starts at `points[at]` is from the body. */
  covers(points: Float32Array, at: number): boolean {
    return this.masked[cellAt(points, at)] === 1;
  }

  isNewViewpoint(pose: Pose): boolean {
    if (!this.viewpoint) return true;
    const change = poseError(pose, this.viewpoint);
    return norm(vec3At(change)) + norm(vec3At(change, 3)) > VIEW_SPACING;
  }

  /**
   * Takes the returns seen on the way to a new viewpoint, and T_world_sensor at their times. Given the whole `scene`
   * too, those within reach will do.
   */
  look(viewpoint: Pose, points: Float32Array, poseAt: View['poseAt'], scene = points): void {
    const firsts = new Map<number, Return>();
    for (let at = 0; at < points.length; at += 4) {
      const cell = cellAt(points, at);
      if (cell > 0 && !firsts.has(cell)) firsts.set(cell, returnAt(points, at));
    }
    this.viewpoint = viewpoint;
    if (this.views.push({ poseAt, firsts, witnesses: witnessesOf(scene) }) === VIEWS)
      this.vote(this.views.splice(0), viewpoint.translation);
  }

  private vote(views: readonly View[], sensor: Vec3): void {
    const seen = new Uint8Array(SIDE ** 3);
    const persistent = new Map<number, Vec3[]>();
    for (const { firsts } of views) {
      for (const cell of firsts.keys()) if (++seen[cell] === PERSISTENT_VIEWS) persistent.set(cell, []);
    }
    for (const view of views) view.firsts.forEach((first, cell) => persistent.get(cell)?.push(inWorld(view, first)));
    let witnesses: Vec3[] | undefined;
    const placeWitnesses = () =>
      (witnesses ??= views.flatMap((view) => view.witnesses.map((each) => inWorld(view, each))));
    const scatter = new Scatter();
    for (const cell of persistent.keys()) {
      scatter.clear();
      for (const step of AROUND) persistent.get(cell + step)?.forEach((p) => scatter.add(p[0], p[1], p[2], 1));
      if (!isFloorOrWall(scatter, sensor, placeWitnesses)) this.votes.set(cell, (this.votes.get(cell) ?? 0) + 1);
    }
    this.ballots++;
    this.masked.fill(0);
    for (const [cell, votes] of this.votes) {
      if (2 * votes > this.ballots) for (const step of AROUND) this.masked[cell + step] = 1;
    }
    this.masked[0] = 0;
    this.isEmpty = !this.masked.includes(1);
  }
}

/** The returns, in order of their sweeps, less those from the robot's own body or its operator. A still rig loses none. */
export function withoutBody(returns: Returns, track: Track): Returns {
  const { points } = returns;
  const mask = new BodyMask();
  let from = 0;
  let to = 0;
  for (const time of timesWithin(track, VIEWPOINT_STEP)) {
    const pose = track.poseAt(time);
    if (!mask.isNewViewpoint(pose)) continue;
    while (to < points.length && points[to + 3] <= time) to += 4;
    mask.look(pose, points.subarray(from, to), (at) => track.poseAt(at));
    from = to;
  }
  if (mask.isEmpty) return returns;
  const kept = new Uint8Array(returns.beams.length);
  for (let index = 0; index < kept.length; index++) if (!mask.covers(points, 4 * index)) kept[index] = 1;
  return keepReturns(returns, kept);
}
