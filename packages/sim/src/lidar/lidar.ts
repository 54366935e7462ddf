import type { Trajectory } from '../kinematics';
import { axesOf, floor, min, UNTURNED, type Pose } from '../math';
import type { Random } from '../random';
import { AabbTree } from '../scene/aabb-tree';
import type { Scene } from '../scene/scene';
import type { Rays } from '../scene/solids';
import type { Sensor } from '../sensor';
import type { LidarSpec } from '../spec';
import { createAim, type Aim } from './patterns';
import type { Sweep } from './sweep';

const MIN_RANGE = 0.2;
const MAX_RANGE = 100;
const DUST_RANGE = 4;

/** Columns blend exact poses this far apart in time, which at 2 rad/s is true to a microradian. */
const POSE_STEP = 5e-4;

/** The origin, then the x, y and z axes. */
const toFrame = ({ translation, rotation }: Pose): readonly number[] => translation.concat(...axesOf(rotation));

export class Lidar {
  /** Seconds from a sweep's first column to its end. */
  readonly sweepTime: number;
  /** When each sweep that arrives began. */
  readonly starts: readonly number[];
  private readonly aim: Aim;
  private readonly beamBiases: Float64Array;
  private readonly body?: AabbTree;
  /** For each ray of the sweep being made: its direction in the sensor's frame, the ray itself, and its true range. */
  private readonly directions: Float64Array;
  private readonly rays: Rays;
  private readonly ranges: Float64Array;

  constructor(
    readonly sensor: Sensor<LidarSpec>,
    private readonly scene: Scene,
  ) {
    const { pattern, rate = 10, instantaneous, beamBias = 0, lostScans = 0 } = sensor.spec;
    const { duration, body = [] } = sensor.rig;
    const random = sensor.random('build');
    const phase = random.uniform();
    this.aim = createAim(pattern);
    this.ranges = new Float64Array(pattern.beams * pattern.columns);
    this.directions = new Float64Array(3 * this.ranges.length);
    this.rays = new Float64Array(6 * this.ranges.length);
    this.sweepTime = instantaneous ? 0 : 1 / rate;
    this.beamBiases = Float64Array.from({ length: pattern.beams }, () => beamBias * random.normal());
    if (body.length > 0) this.body = new AabbTree(body.map((box) => ({ ...box, shape: 'box', rotation: UNTURNED })));
    this.starts = Array.from({ length: floor(duration * rate - phase) }, (_, index) => (index + phase) / rate).filter(
      (start) => !random.chance(lostScans) && !sensor.isSilentAt(start),
    );
  }

  sweep(start: number): Sweep {
    const { sensor, sweepTime, rays, ranges } = this;
    const { pattern, rate = 10 } = sensor.spec;
    const { beams, columns } = pattern;
    for (let column = 0; column < columns; column++)
      this.aim(column, start + column / (columns * rate), this.directions);
    ranges.fill(MAX_RANGE);
    if (this.body) {
      this.placeRays(() => sensor.mountAt(start), 0);
      this.body.cast(rays, ranges);
    }
    this.placeRays((elapsed) => sensor.poseAt(start + elapsed), sweepTime);
    this.scene.cast(rays, ranges, start, sweepTime);
    const random = sensor.random('sweep', start);
    return { stamp: sensor.clock.jitteredStampAt(start, random), beams, columns, points: this.measure(random) };
  }

  private placeRays(trajectory: Trajectory, duration: number): void {
    const { directions, rays } = this;
    const { beams, columns } = this.sensor.spec.pattern;
    const frames = Array.from({ length: floor(duration / POSE_STEP) + 2 }, (_, step) =>
      toFrame(trajectory(step * POSE_STEP)),
    );
    for (let column = 0; column < columns; column++) {
      const steps = (duration * column) / (columns * POSE_STEP);
      const share = steps - floor(steps);
      const before = frames[floor(steps)];
      const after = frames[floor(steps) + 1];
      for (let k = 0; k < 3; k++) {
        const origin = before[k] + share * (after[k] - before[k]);
        const x = before[3 + k] + share * (after[3 + k] - before[3 + k]);
        const y = before[6 + k] + share * (after[6 + k] - before[6 + k]);
        const z = before[9 + k] + share * (after[9 + k] - before[9 + k]);
        for (let ray = column * beams; ray < (column + 1) * beams; ray++) {
          rays[6 * ray + k] = origin;
          rays[6 * ray + 3 + k] = x * directions[3 * ray] + y * directions[3 * ray + 1] + z * directions[3 * ray + 2];
        }
      }
    }
  }

  private measure(random: Random): Float32Array {
    const { directions, ranges, beamBiases } = this;
    const { pattern, rangeNoise = 0.01, dust = 0, dropouts = 0 } = this.sensor.spec;
    const columnTime = (this.sweepTime * (1 - this.sensor.clock.drift)) / pattern.columns;
    const points = new Float32Array(4 * ranges.length);
    for (let column = 0, ray = 0; column < pattern.columns; column++)
      for (let beam = 0; beam < beamBiases.length; beam++, ray++) {
        points[4 * ray + 3] = column * columnTime;
        let range = ranges[ray];
        if (random.chance(dust)) range = min(range, random.uniform(MIN_RANGE, DUST_RANGE));
        if (range < MIN_RANGE || range === MAX_RANGE || random.chance(dropouts)) continue;
        range += beamBiases[beam] + rangeNoise * random.normal();
        for (let k = 0; k < 3; k++) points[4 * ray + k] = range * directions[3 * ray + k];
      }
    return points;
  }
}
