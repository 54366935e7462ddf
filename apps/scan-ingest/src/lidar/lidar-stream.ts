import {
  asPointCloud,
  readReturns,
  SAMPLED_POINTS,
  toNanoseconds,
  type FieldChoice,
  type Loan,
  type SampledCloud,
  type Scan,
} from '@rigcal/messages';
import { OPENING_CLOUDS } from '@rigcal/protocol';
import type { Overrides } from '../parameters';
import { StampOrder } from '../stamp-order';
import { decodeCloud, layoutOf, NO_RETURNS, seedOf, type Decoded, type Recipe } from './decode-cloud';
import { surveyLidar, type LidarSurvey } from './survey';

const SCANS_HELD_FOR_ORDER = 3;
/** The fewest from which a period can be told despite one bad stamp. */
const FEWEST_SURVEYED = 4;

/** One LiDAR's clouds, in its driver's layout, turned into scans. */
export class LidarStream {
  recipe: Recipe | undefined;
  /** Whether the survey needed no more than the `opening` messages. */
  surveyedEarly = false;
  private received = 0;
  private readonly held: (SampledCloud & { readonly loan: Loan })[] = [];
  private readonly order = new StampOrder<Scan>(SCANS_HELD_FOR_ORDER);
  private readonly skipped = { count: 0, cause: '' };
  private readonly fields: FieldChoice;

  constructor(
    private readonly overrides: Overrides,
    private readonly maxPoints: number,
    private readonly opening: number,
  ) {
    this.fields = { timeField: overrides.time_field, beamField: overrides.beam_field };
  }

  get survey(): LidarSurvey | undefined {
    return this.recipe?.survey;
  }

  push(loan: Loan): Scan[] {
    this.received++;
    if (this.recipe) return this.decode(loan, this.recipe);

    const fault = this.hold(loan);
    if (fault !== undefined) {
      loan.giveBack();
      this.accept(fault);
    }
    const enough = this.opening < OPENING_CLOUDS ? 1 : FEWEST_SURVEYED;
    this.surveyedEarly = this.received === this.opening && this.held.length >= enough;
    return this.surveyedEarly || this.held.length === OPENING_CLOUDS ? this.settle() : [];
  }

  /** For the next cloud, if it was decoded elsewhere by this stream's recipe. */
  pushDecoded(decoded: Decoded): Scan[] {
    this.received++;
    return this.accept(decoded);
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

  /** Keeps a cloud for the survey, or says why not. */
  private hold(loan: Loan): string | undefined {
    const stamp = toNanoseconds(loan.cloud.header.stamp);
    const layout = layoutOf(asPointCloud(loan.cloud), this.fields);
    if (typeof layout === 'string') return layout;
    const returns = readReturns(layout, { maxPoints: SAMPLED_POINTS, seed: seedOf(stamp) });
    if (returns.beams.length === 0) return NO_RETURNS;
    this.held.push({ stamp, layout, returns, loan });
    return undefined;
  }

  private settle(): Scan[] {
    const { fields, maxPoints } = this;
    const recipe = (this.recipe = { survey: surveyLidar(this.held, this.overrides), fields, maxPoints });
    return this.held.splice(0).flatMap(({ loan }) => this.decode(loan, recipe));
  }

  private decode({ cloud, giveBack }: Loan, recipe: Recipe): Scan[] {
    const decoded = decodeCloud({ ...recipe, cloud: asPointCloud(cloud) });
    giveBack();
    return this.accept(decoded);
  }

  private accept(decoded: Decoded): Scan[] {
    if (typeof decoded !== 'string') return this.order.push(decoded);
    this.skipped.count++;
    this.skipped.cause ||= decoded;
    return [];
  }
}
