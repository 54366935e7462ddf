/** Seconds of data for the first solve. */
const FIRST = 5;
/** The next comes when the rig has been moving for this many times as long. */
const GROWTH = 1.6;
/** Data that has paused for this long is solved as it stands. */
const PAUSE_MS = 2000;

/** Solves often while evidence grows quickly, and then once a period. */
export class Schedule {
  private moving = 0;
  private unsolved = 0;
  private movingAtSolve: number | undefined;
  private heardAt = Infinity;
  private requested = false;

  constructor(private readonly period: number) {}

  advance(seconds: number, isMoving: boolean, nowMs: number): void {
    this.unsolved += seconds;
    if (isMoving) this.moving += seconds;
    this.heardAt = nowMs;
  }

  restart(): void {
    [this.moving, this.unsolved, this.movingAtSolve] = [0, 0, undefined];
  }

  request(): void {
    this.requested = true;
  }

  isDue(nowMs: number): boolean {
    const { movingAtSolve: before, moving, unsolved } = this;
    if (this.requested || unsolved >= this.period || (unsolved > 0 && nowMs - this.heardAt > PAUSE_MS)) return true;
    return before === undefined ? unsolved >= FIRST : moving >= Math.max(GROWTH * before, before + FIRST);
  }

  begin(): void {
    [this.movingAtSolve, this.unsolved, this.requested] = [this.moving, 0, false];
  }
}
