import { BodyMask } from '@rigcal/estimation';
import { Elevation } from './elevation';
import { poseAfter, type Motion } from './motion-filter';
import { CHOICE, evenSample, MOST_SAMPLED, spreadOver } from './sample';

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
  private seed = 0;
  private matched = 0;

  /** Starts on a new sweep. Where a direction was left `open`, the few returns that could close it must not be missed. */
  toMatch(points: Float32Array, range: number, open: boolean) {
    this.seed++;
    this.matched = Math.round((MATCHED.least + MATCHED.perMetre * range) * (open ? 2 : 1));
    return this.sample(points, this.matched, range, this.rooms.matched);
  }

  toMap(points: Float32Array, range: number): Float32Array {
    return this.sample(points, MOST_SAMPLED, range, this.rooms.mapped).points;
  }

  lookForBody(points: Float32Array, motion: Motion, duration: number): void {
    if (!this.body.isNewViewpoint(motion.pose)) return;
    const candidates = spreadOver(points, CHOICE * this.matched, this.seed, shown);
    this.body.look(motion.pose, candidates, (time) => poseAfter(motion, duration && time - duration / 2));
  }

  private sample(points: Float32Array, wanted: number, range: number, room: Float32Array) {
    const sample = evenSample(points, { wanted, range: EVEN_RANGES * range, body: this.body, seed: this.seed }, room);
    this.elevation.raise(sample.points);
    return sample;
  }
}
