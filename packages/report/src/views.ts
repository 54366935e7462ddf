/** What each LiDAR saw at one instant, by its name: x, y, z and one unused number a point, in its own frame. */
export type Views = ReadonlyMap<string, Float32Array>;

/** The most points in a view: enough to read a scene by, few enough to send a report by mail. */
export const VIEW_POINTS = 40_000;
