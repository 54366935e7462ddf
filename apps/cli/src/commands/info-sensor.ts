import { median, robustStd, sum } from '@rigcal/geometry';
import type { Publication } from '@rigcal/graph';
import { fromScanMessage, fromVector3, secondsBetween, toNanoseconds } from '@rigcal/messages';
import { ImuStream, stampPlace, sweepAfterStamp, type Sensor, type SensorMessage } from '@rigcal/scan-ingest';
import { Scenery, Turning } from './info-motion';

/** An interval this many times the usual one has room for a lost message. */
const GAP = 1.75;
/** Enough for a median. */
const MOST_LAGS = 2000;

/** What goes into ingestion for one sensor, and what comes out. */
export class SensorWatch {
  readonly turning = new Turning();
  readonly scenery = new Scenery();
  private readonly times: number[] = [];
  private readonly lags: number[] = [];
  private firstStamp: bigint | undefined;

  constructor(readonly sensor: Sensor) {}

  arrive({ header }: SensorMessage, received: bigint): void {
    if (this.lags.length < MOST_LAGS) this.lags.push(secondsBetween(toNanoseconds(header.stamp), received));
  }

  publish(message: Publication['message']): void {
    if (!('header' in message)) return;
    const stamp = toNanoseconds(message.header.stamp);
    const time = secondsBetween((this.firstStamp ??= stamp), stamp);
    this.times.push(time);
    if ('angular_velocity' in message) this.turning.push(time, fromVector3(message.angular_velocity));
    if ('fields' in message) this.scenery.push(fromScanMessage(message));
  }

  /** The recorder's clock less the sensor's, plus the time a finished measurement takes to arrive. */
  get lag(): number {
    const survey = this.sensor.lidar?.survey;
    return median(this.lags) - (survey ? sweepAfterStamp(survey) : 0);
  }

  describe(reference: SensorWatch) {
    const { name, source, stream } = this.sensor;
    const intervals = this.times.slice(1).map((time, k) => time - this.times[k]);
    const typical = median(intervals);
    const [usual, gaps] = [false, true].map((isGap) => intervals.filter((each) => each > GAP * typical === isGap));
    const survey = this.sensor.lidar?.survey;
    return {
      name,
      kind: source.kind,
      topic: source.topic,
      frame_id: source.frame,
      messages: this.times.length,
      rate: usual.length > 0 ? usual.length / sum(usual) : null,
      gaps: { count: gaps.length, longest: gaps.reduce((a, b) => Math.max(a, b), 0) },
      clock: {
        behind_recorder: this.lag,
        rough_time_offset: this.lag - reference.lag,
        interval_std: usual.length > 0 ? robustStd(usual.map((each) => each - typical)) : null,
      },
      lidar: survey && {
        width: survey.width,
        height: survey.height,
        view: survey.view,
        beams: survey.beams,
        timing: survey.timing,
        stamp_at: stampPlace(survey),
      },
      imu:
        stream instanceof ImuStream
          ? { units: stream.units, turning: this.turning.spread(), faults: stream.health.faults() }
          : undefined,
      inferred: this.sensor.inference(),
      warnings: this.sensor.stream.warnings(),
    };
  }
}
