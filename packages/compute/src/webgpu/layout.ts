/** Sizes that the host and the kernels must agree on. */

/** Threads in a workgroup that takes one point each and sums nothing in floating point. */
export const GROUP = 256;
/** Threads in a workgroup that sums its rows in a fixed order. */
export const TILE = 64;

/** What is known of a map point's plane. */
export const UNVISITED = 0;
export const CLAIMED = 1;
export const ROUGH = 2;
export const PLANAR = 3;
export const UNDECIDED = 4;
