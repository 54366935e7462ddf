import type { Returns } from '@rigcal/estimation';
import { norm } from '@rigcal/geometry';
import { addSeconds, fromPoseMessage, secondsBetween, toNanoseconds, type Odometry, type Path } from '@rigcal/messages';

/** A sensor that was silent for this many seconds may have been restarted, and have another clock. */
const LONGEST_GAP = 1;
/** Scans that await their odometry. It holds back those without point times until the rig moves. */
const MOST_UNMATCHED = 600;

export const interrupts = (last: bigint | undefined, stamp: bigint): boolean =>
  last !== undefined && (stamp <= last || secondsBetween(last, stamp) > LONGEST_GAP);

/** The newest unbroken stretch of one sensor's data. */
export class Recent<Item extends { readonly stamp: bigint }> {
  private items: Item[] = [];
  private marked: bigint | undefined;

  constructor(
    private readonly seconds: number,
    private readonly most = Infinity,
  ) {}

  /** Says whether the item ended the stretch before it. */
  add(item: Item, startsAfresh = false): boolean {
    const breaks = interrupts(this.latest, item.stamp) || (startsAfresh && this.latest !== undefined);
    if (breaks) [this.items, this.marked] = [[], undefined];
    const { items } = this;
    items.push(item);
    const oldest = addSeconds(item.stamp, -this.seconds);
    while (items[0].stamp < oldest || items.length > Math.max(this.most, 1)) items.shift();
    return breaks;
  }

  get latest(): bigint | undefined {
    return this.items.at(-1)?.stamp;
  }

  /** What has come so far is of no use to a solve. */
  mark(): void {
    this.marked = this.latest;
  }

  sinceMark(): Item[] {
    return this.marked === undefined ? [...this.items] : this.after(this.marked);
  }

  after(from: bigint, to = this.latest ?? from): Item[] {
    return this.items.filter(({ stamp }) => stamp > from && stamp <= to);
  }
}

export const secondsOf = (items: readonly { readonly stamp: bigint }[]): number =>
  items.length > 0 ? secondsBetween(items[0].stamp, items[items.length - 1].stamp) : 0;

/** One scan's message from each of its three topics. */
export interface KeptScan {
  readonly stamp: bigint;
  readonly returns: Returns;
  readonly sweep: Path;
  readonly odometry: Odometry;
}

/** Odometry starts at the origin, so a pose there tells that it has lost its map and begun again. */
export const startsOdometry = ({ odometry }: KeptScan): boolean =>
  norm(fromPoseMessage(odometry.pose.pose).translation) < 1e-12;

/** Joins a LiDAR's three topics by stamp, since live any of them may lose a message. */
export class ScanJoin {
  private readonly unmatched = new Map<bigint, Partial<KeptScan>>();

  add(header: Odometry['header'], part: Partial<KeptScan>): KeptScan | undefined {
    const { unmatched } = this;
    const stamp = toNanoseconds(header.stamp);
    const { returns, sweep, odometry } = { ...unmatched.get(stamp), ...part };
    unmatched.set(stamp, { returns, sweep, odometry });
    const joined = returns && sweep && odometry && { stamp, returns, sweep, odometry };
    for (const other of unmatched.keys()) {
      if (unmatched.size > MOST_UNMATCHED || (joined && other <= stamp)) unmatched.delete(other);
    }
    return joined;
  }
}
