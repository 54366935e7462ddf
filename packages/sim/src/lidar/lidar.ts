import type { Scan } from '@rigcal/messages';
import { axesOf, floor, max, min, UNTURNED, type Pose } from '../math';
import { AabbTree } from '../scene/aabb-tree';
import type { Scene } from '../scene/scene';
import type { Ray } from '../scene/solids';
import type { Sensor } from '../sensor';
import type { LidarSpec } from '../spec';
import { createAim, type Aim } from './patterns';

const MIN_RANGE = 0.2;
const MAX_RANGE = 100;
const DUST_RANGE = 4;

/** Columns blend exact poses this far apart in time, which at 2 rad/s is true to a microradian. */
const POSE_STEP = 5e-4;

/** Every ray of one sweep, column by column. */
export interface Sweep {
  readonly stamp: bigint;
  readonly beams: number;
  readonly columns: number;
  /** x, y, z and seconds since the stamp. A ray with no return lies at the origin. */
  readonly points: Float32Array;
}

export const hasReturn = (points: Float32Array, ray: number): boolean =>
  points[4 * ray] !== 0 || points[4 * ray + 1] !== 0 || points[4 * ray + 2] !== 0;

export function toScan({ stamp, beams, points }: Sweep): Scan {
  const kept = new Float32Array(points.length);
  const beamOf = new Uint16Array(points.length / 4);
  let count = 0;
  for (let ray = 0; ray < beamOf.length; ray++) {
    if (!hasReturn(points, ray)) continue;
    for (let k = 0; k < 4; k++) kept[4 * count + k] = points[4 * ray + k];
    beamOf[count++] = ray % beams;
  }
  return { stamp, points: kept.slice(0, 4 * count), beams: beamOf.slice(0, count) };
}

/** The origin, then the x, y and z axes. */
const toFrame = ({ translation, rotation }: Pose): Float64Array => {
  const [x, y, z] = axesOf(rotation);
  return Float64Array.of(...translation, ...x, ...y, ...z);
};

function setRay(ray: Ray, frame: Float64Array, directions: Float64Array, at: number): Ray {
  for (let k = 0; k < 3; k++) {
    ray[k] = frame[k];
    ray[3 + k] = frame[3 + k] * directions[at] + frame[6 + k] * directions[at + 1] + frame[9 + k] * directions[at + 2];
  }
  return ray;
}

export class Lidar {
  /** Seconds from a sweep's first column to its end. */
  readonly sweepTime: number;
  /** When each sweep that arrives began. */
  readonly starts: readonly number[];
  private readonly aim: Aim;
  private readonly beamBiases: Float64Array;
  private readonly body: AabbTree | undefined;

  constructor(
    readonly sensor: Sensor<LidarSpec>,
    private readonly scene: Scene,
  ) {
    const { pattern, rate = 10, instantaneous, beamBias = 0, lostScans = 0 } = sensor.spec;
    const { duration, body } = sensor.rig;
    const random = sensor.random('build');
    const phase = random.uniform();
    this.aim = createAim(pattern);
    this.sweepTime = instantaneous ? 0 : 1 / rate;
    this.beamBiases = Float64Array.from({ length: pattern.beams }, () => beamBias * random.normal());
    this.body = body && new AabbTree(body.map((box) => ({ ...box, shape: 'box', rotation: UNTURNED })));
    this.starts = Array.from({ length: floor(duration * rate - phase) }, (_, index) => (index + phase) / rate).filter(
      () => !random.chance(lostScans),
    );
  }

  sweep(start: number): Sweep {
    const { sensor, scene, body, beamBiases, sweepTime } = this;
    const { pattern, rate = 10, rangeNoise = 0.01, dust = 0, dropouts = 0 } = sensor.spec;
    const { beams, columns } = pattern;
    const random = sensor.random('sweep', start);
    const stamp = sensor.clock.jitteredStampAt(start, random);
    const points = new Float32Array(4 * beams * columns);
    const [directions, frame, ray] = [new Float64Array(3 * beams), new Float64Array(12), new Float64Array(6)];
    const inRig = toFrame(sensor.mountAt(start));
    const inWorld = Array.from({ length: floor(sweepTime / POSE_STEP) + 2 }, (_, step) =>
      toFrame(sensor.poseAt(start + step * POSE_STEP)),
    );

    for (let column = 0, at = 0; column < columns; column++) {
      const elapsed = (sweepTime * column) / columns;
      const step = floor(elapsed / POSE_STEP);
      const share = elapsed / POSE_STEP - step;
      for (let k = 0; k < 12; k++) frame[k] = inWorld[step][k] + share * (inWorld[step + 1][k] - inWorld[step][k]);
      scene.setTime(start + elapsed);
      this.aim(column, start + column / (columns * rate), directions);

      for (let beam = 0; beam < beams; beam++, at += 4) {
        points[at + 3] = elapsed * (1 - sensor.clock.drift);
        if (random.chance(dropouts)) continue;
        let range = body ? body.cast(setRay(ray, inRig, directions, 3 * beam), MAX_RANGE) : MAX_RANGE;
        range = scene.cast(setRay(ray, frame, directions, 3 * beam), range);
        if (random.chance(dust)) range = min(range, random.uniform(MIN_RANGE, DUST_RANGE));
        if (range < MIN_RANGE || range === MAX_RANGE) continue;
        range = max(0, range + beamBiases[beam] + rangeNoise * random.normal());
        for (let k = 0; k < 3; k++) points[at + k] = range * directions[3 * beam + k];
      }
    }
    return { stamp, beams, columns, points };
  }
}
