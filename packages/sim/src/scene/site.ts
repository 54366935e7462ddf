import { abs, fromRpy, max, min, minus, PI, turn, undo, UNTURNED, vec3, type Quat, type Vec3 } from '../math';
import type { Random } from '../random';
import type { Solid } from './solids';

/** The least distance from a sensor to any furniture. */
const CLEARANCE = 0.7;
const WALL = 0.2;

/** The ground on which a scene is built around the sensors' paths. Heights are given above its floor. */
export class Site {
  readonly solids: Solid[] = [];
  readonly floor: number;
  /** The corners of the usable space. */
  readonly low: Vec3;
  readonly high: Vec3;

  /** The site is at least `size` large, and leaves `margin` around the path sideways. */
  constructor(
    private readonly path: readonly Vec3[],
    readonly random: Random,
    size: Vec3,
    margin: number,
  ) {
    const low = vec3((axis) => path.reduce((least, point) => min(least, point[axis]), path[0][axis]));
    const high = vec3((axis) => path.reduce((most, point) => max(most, point[axis]), path[0][axis]));
    const spare = vec3((axis) => max(margin, (size[axis] - high[axis] + low[axis]) / 2));
    this.floor = min(0, low[2] - 0.3);
    this.low = [low[0] - spare[0], low[1] - spare[1], this.floor];
    this.high = [high[0] + spare[0], high[1] + spare[1], max(this.floor + size[2], high[2] + CLEARANCE)];
  }

  get height(): number {
    return this.high[2] - this.floor;
  }

  spot(): readonly [x: number, y: number] {
    return [this.random.uniform(this.low[0], this.high[0]), this.random.uniform(this.low[1], this.high[1])];
  }

  anyHeading(): Quat {
    return fromRpy(0, 0, this.random.uniform(-PI, PI));
  }

  isClear({ centre, half, rotation }: Solid): boolean {
    return this.path.every((point) =>
      turn(undo(rotation), minus(point, centre)).some((offset, axis) => abs(offset) > half[axis] + CLEARANCE),
    );
  }

  /** Adds a solid unless it is in a sensor's way. */
  add(shape: Solid['shape'], [x, y, height]: Vec3, half: Vec3, rotation = UNTURNED): void {
    const solid: Solid = { shape, centre: [x, y, this.floor + height], half, rotation };
    if (this.isClear(solid)) this.solids.push(solid);
  }

  /** Adds a solid that stands on the floor somewhere, facing any way. */
  scatter(shape: Solid['shape'], half: Vec3): void {
    this.add(shape, [...this.spot(), half[2]], half, this.anyHeading());
  }

  /** Closes the site on one side of an axis: the floor is (2, 'low'). */
  close(axis: number, side: 'low' | 'high', overhang = WALL): void {
    const face = this[side][axis] + (side === 'low' ? -WALL : WALL);
    this.solids.push({
      shape: 'box',
      centre: vec3((k) => (k === axis ? face : (this.low[k] + this.high[k]) / 2)),
      half: vec3((k) => (k === axis ? WALL : (this.high[k] - this.low[k]) / 2 + overhang)),
      rotation: UNTURNED,
    });
  }

  enclose(): void {
    for (const axis of [0, 1, 2]) for (const side of ['low', 'high'] as const) this.close(axis, side);
  }
}
