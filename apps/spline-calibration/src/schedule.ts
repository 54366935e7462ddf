import { norm } from '@rigcal/geometry';
import { fromVector3, secondsBetween, type Odometry } from '@rigcal/messages';
import type { Trigger } from '@rigcal/node-support';

/** Seconds of data for the first solve. */
const FIRST = 5;
/** The next comes when the rig has been moving for this many times as long. */
const GROWTH = 1.6;
/** Data that has paused for this long is solved as it stands. */
const PAUSE_MS = 2000;
/** In m/s and rad/s: above odometry's jitter. */
const LEAST_SPEED = 0.1;

/** Solves often while evidence grows quickly, and then once a period. */
export class Schedule implements Trigger {
  private last: { readonly stamp: bigint; readonly heardAt: number } | undefined;
  private moving = 0;
  private unsolved = 0;
  private movingAtSolve: number | undefined;
  private requested = false;

  constructor(
    private readonly period: number,
    private readonly now = () => performance.now(),
  ) {}

  advance({ stamp, twist }: { readonly stamp: bigint; readonly twist: Odometry['twist']['twist'] }): void {
    const seconds = this.last ? secondsBetween(this.last.stamp, stamp) : 0;
    this.last = { stamp, heardAt: this.now() };
    this.unsolved += seconds;
    if ([twist.linear, twist.angular].some((rate) => norm(fromVector3(rate)) > LEAST_SPEED)) this.moving += seconds;
  }

  restart(): void {
    [this.last, this.moving, this.unsolved, this.movingAtSolve] = [undefined, 0, 0, undefined];
  }

  /** A sensor that keeps breaking off must not put off the others' solve for ever. */
  hurry(): void {
    if (this.movingAtSolve !== undefined) this.restart();
  }

  request(): void {
    this.requested = true;
  }

  isDue(): boolean {
    const { last, movingAtSolve: before, moving, unsolved } = this;
    const hasPaused = last !== undefined && unsolved > 0 && this.now() - last.heardAt > PAUSE_MS;
    if (this.requested || hasPaused || unsolved >= this.period) return true;
    return before === undefined ? unsolved >= FIRST : moving >= Math.max(GROWTH * before, before + FIRST);
  }

  begin(): object {
    [this.movingAtSolve, this.unsolved, this.requested] = [this.moving, 0, false];
    return {};
  }
}
