/** What the report hands to its script. Each figure reads the JSON in its own element. */

export interface Placement {
  readonly translation: readonly [number, number, number];
  readonly rotation: readonly [number, number, number, number];
}

export interface CloudData {
  readonly name: string;
  readonly colour: string;
  /** Base64 of little-endian float32 x, y and z, in the LiDAR's own frame. */
  readonly points: string;
  readonly before: Placement;
  readonly after: Placement;
  readonly calibrated: boolean;
}

type Point = readonly [number, number, number];

export interface FigureData {
  readonly clouds: readonly CloudData[];
  readonly frames: {
    /** Which two of x, y and z run across and up. */
    readonly plane: readonly [number, number];
    readonly frames: readonly { name: string; colour: string; origin: Point; axes: readonly Point[]; whole: boolean }[];
  };
  readonly controls: {
    readonly needed: number;
    readonly controls: readonly { label: string; margin: number }[];
  };
  /** Each change is over the limit of its axis. */
  readonly rounds: readonly { round: number; axis: string; change: number }[];
}
