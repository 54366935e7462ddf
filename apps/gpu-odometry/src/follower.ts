import type { Compute } from '@rigcal/compute';
import type { Publication } from '@rigcal/graph';
import { fromScanMessage, secondsBetween, type PointCloud2 } from '@rigcal/messages';
import { Odometry, type SweepMotion } from '@rigcal/odometry';
import { announce, type RigSensor } from '@rigcal/protocol';
import { motionMessages } from './messages';

/** One LiDAR's odometry, between its messages. */
export class Follower {
  readonly odometry: Odometry;
  private origin: bigint | undefined;
  private readonly unanswered: bigint[] = [];
  private announced: boolean;

  constructor(
    compute: Compute,
    private readonly sensor: RigSensor,
  ) {
    this.announced = sensor.timing !== 'inferred';
    this.odometry = new Odometry(compute, !this.announced);
  }

  async add(message: PointCloud2): Promise<Publication[]> {
    const { stamp, points } = fromScanMessage(message);
    this.unanswered.push(stamp);
    return this.answer(await this.odometry.add({ start: secondsBetween((this.origin ??= stamp), stamp), points }));
  }

  get isHoldingBack(): boolean {
    return !this.announced;
  }

  async finish(): Promise<Publication[]> {
    return this.answer(await this.odometry.finish());
  }

  private answer(motions: readonly SweepMotion[]): Publication[] {
    const { name } = this.sensor;
    const messages = motions.flatMap((motion) => motionMessages(name, this.unanswered.shift() as bigint, motion));
    if (this.announced || motions.length === 0) return messages;
    this.announced = true;
    const reading = motions[0].duration > 0 ? 'sweeps that take one scan period' : 'instantaneous scans';
    return [
      announce({
        event: 'notice',
        level: 'info',
        text: `${name} gives no point times; its motion is best explained by ${reading}`,
      }),
      ...messages,
    ];
  }
}
