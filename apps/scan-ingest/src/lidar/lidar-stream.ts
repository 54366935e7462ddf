import {
  addSeconds,
  cloudLayout,
  InputError,
  measuredScan,
  readReturns,
  ReturnsScratch,
  SAMPLED_POINTS,
  toNanoseconds,
  type CloudLayout,
  type PointCloud2,
  type SampledCloud,
  type Scan,
} from '@rigcal/messages';
import { OPENING_CLOUDS } from '@rigcal/protocol';
import type { Overrides } from '../parameters';
import { StampOrder } from '../stamp-order';
import { assignTimes } from './inferred-times';
import { surveyLidar, type LidarSurvey } from './survey';

const SCANS_HELD_FOR_ORDER = 3;
/** The fewest from which a period can be told despite one bad stamp. */
const FEWEST_SURVEYED = 4;

/** Differs from cloud to cloud, and depends on nothing but the cloud. */
const seedOf = (stamp: bigint): number => Number(BigInt.asIntN(32, stamp ^ (stamp >> 29n)));

/** One LiDAR's clouds, in its driver's layout, turned into scans. */
export class LidarStream {
  survey: LidarSurvey | undefined;
  /** Whether the survey needed no more than the `opening` messages. */
  surveyedEarly = false;
  private received = 0;
  private held: SampledCloud[] = [];
  private readonly order = new StampOrder<Scan>(SCANS_HELD_FOR_ORDER);
  private readonly scratch = new ReturnsScratch();
  private readonly skipped = { count: 0, cause: '' };

  constructor(
    private readonly overrides: Overrides,
    private readonly maxPoints: number,
    private readonly opening: number,
  ) {}

  push(cloud: PointCloud2): Scan[] {
    this.received++;
    const stamp = toNanoseconds(cloud.header.stamp);
    const layout = this.layoutOf(cloud);
    if (this.survey) return layout ? this.decode(stamp, layout, this.survey) : [];

    const returns = layout && readReturns(layout, { maxPoints: SAMPLED_POINTS, seed: seedOf(stamp) });
    if (layout && returns?.beams.length) this.held.push({ stamp, layout, returns });
    else if (layout) this.skip('they hold no valid return');
    const enough = this.opening < OPENING_CLOUDS ? 1 : FEWEST_SURVEYED;
    this.surveyedEarly = this.received === this.opening && this.held.length >= enough;
    return this.surveyedEarly || this.held.length === OPENING_CLOUDS ? this.settle() : [];
  }

  finish(): Scan[] {
    return [...(this.held.length > 0 ? this.settle() : []), ...this.order.finish()];
  }

  warnings(): string[] {
    const { count, cause } = this.skipped;
    return [
      ...(count > 0 ? [`${count} of ${this.received} clouds are left out: ${cause}`] : []),
      ...this.order.warnings(),
    ];
  }

  private settle(): Scan[] {
    const survey = (this.survey = surveyLidar(this.held, this.overrides));
    return this.held.splice(0).flatMap(({ stamp, layout }) => this.decode(stamp, layout, survey));
  }

  private skip(cause: string): Scan[] {
    this.skipped.count++;
    this.skipped.cause ||= cause;
    return [];
  }

  private layoutOf(cloud: PointCloud2): CloudLayout | undefined {
    try {
      return cloudLayout(cloud, { timeField: this.overrides.time_field, beamField: this.overrides.beam_field });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.skip(error.message);
      return undefined;
    }
  }

  private decode(stamp: bigint, layout: CloudLayout, { timing, stampDelay, beams }: LidarSurvey): Scan[] {
    if (timing.kind === 'measured' && layout.time?.name !== timing.field) return this.skip('their fields changed');
    // With a row for each beam, columns give the order of firing, in which other drivers send the same returns.
    const byColumns = timing.kind === 'measured' && layout.height > 1 && layout.width > layout.height;
    const { maxPoints, scratch } = this;
    const returns = readReturns(layout, { maxPoints, seed: seedOf(stamp), byColumns, scratch });
    if (returns.beams.length === 0) return this.skip('they hold no valid return');
    const { indices } = returns;
    const { width } = layout;
    if (beams === 'rows') for (let i = 0; i < indices.length; i++) returns.beams[i] = indices[i] / width;
    if (beams === 'columns') for (let i = 0; i < indices.length; i++) returns.beams[i] = indices[i] % width;

    const start = addSeconds(stamp, -stampDelay);
    if (timing.kind === 'inferred') assignTimes(layout, returns, timing.order, timing.period);
    if (timing.kind !== 'measured')
      return this.order.push({ stamp: start, points: returns.points, beams: returns.beams });
    const scan = measuredScan(start, returns, timing.convention);
    return scan.beams.length > 0 ? this.order.push(scan) : this.skip('their point times are not numbers');
  }
}
