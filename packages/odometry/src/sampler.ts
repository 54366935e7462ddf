import { BodyMask } from '@rigcal/estimation';
import { Elevation } from './elevation';
import { poseAfter, type Motion } from './motion-filter';
import { CHOICE, evenSample, gather, MOST_SAMPLED } from './sample';

/** How many returns are matched. Wide scenes hold fewer planes, and so need more for each metre of their range. */
const MATCHED = { least: 600, perMetre: 90 };
/** Samples cover surfaces evenly out to so many times the range of the scene. */
const EVEN_RANGES = 1.5;

/** For the returns that a body mask is shown, one sweep at a time. */
const shown = new Float32Array(4 * CHOICE * MOST_SAMPLED);

/** Chooses among one LiDAR's returns, leaves out its body and raises its beams. A sample lasts until the next sweep. */
export class Sampler {
  readonly elevation = new Elevation();
  private readonly body = new BodyMask();
  private readonly rooms = { matched: new Float32Array(4 * MOST_SAMPLED), mapped: new Float32Array(4 * MOST_SAMPLED) };
  private readonly near = new Int32Array(CHOICE * MOST_SAMPLED);
  private nearCount = 0;
  private seed = 0;

  /** Starts on a new sweep. Where a direction was left `open`, the few returns that could close it must not be missed. */
  toMatch(points: Float32Array, range: number, open: boolean) {
    this.seed++;
    const wanted = Math.round((MATCHED.least + MATCHED.perMetre * range) * (open ? 2 : 1));
    return this.sample(points, wanted, range, this.rooms.matched);
  }

  toMap(points: Float32Array, range: number): Float32Array {
    return this.sample(points, MOST_SAMPLED, range, this.rooms.mapped).points;
  }

  /** Among the candidates of the latest sample. */
  lookForBody(points: Float32Array, motion: Motion, duration: number): void {
    if (!this.body.isNewViewpoint(motion.pose)) return;
    const near = gather(points, this.near, this.nearCount, shown);
    this.body.look(motion.pose, near, (time) => poseAfter(motion, duration && time - duration / 2), points);
  }

  private sample(points: Float32Array, wanted: number, range: number, room: Float32Array) {
    const { body, seed, near } = this;
    const sample = evenSample(points, { wanted, range: EVEN_RANGES * range, body, seed, room, near });
    this.nearCount = sample.nearCount;
    this.elevation.raise(sample.points);
    return sample;
  }
}
