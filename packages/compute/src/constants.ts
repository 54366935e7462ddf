import { ZERO } from '@rigcal/geometry';

/** Numbers that both backends' inner loops must agree on. */

/** A map point's plane is fitted to its nearest neighbours, itself included, weighted as the map weighs them. */
export const NEIGHBOURS = 10;
export const MIN_NEIGHBOURS = 5;
/** With eigenvalues λ₀ ≤ λ₁ ≤ λ₂, a neighbourhood is a plane if λ₀ ≤ MAX_THICKNESS · λ₁ and λ₁ > MIN_BREADTH · λ₂. */
export const MAX_THICKNESS = 0.1;
export const MIN_BREADTH = 0.02;
/**
 * A match's weight is divided by (1 + ROUGHNESS_PENALTY · λ₀ / cutoff²)². Curves and edges err the same way for
 * every point that meets them, so they must count for far less than their scatter alone would suggest.
 */
export const ROUGHNESS_PENALTY = 25;
/** Old voxels stay stiff without their sums overflowing. */
export const MAX_VOXEL_WEIGHT = 4095;
/** Tukey's biweight is 95% efficient when it cuts off at this many standard deviations. */
export const CUTOFF_STDS = 4.685;
/** What a point beyond the cutoff adds to the χ²: a point of support s adds 1 − s of it. */
export const OUTLIER_COST = CUTOFF_STDS ** 2 / 3;
/**
 * Cell (x, y, z) hashes to x + y · CELL_HASH_Y + z · CELL_HASH_Z, modulo a power of two no smaller than MIN_BUCKETS.
 * No two cells of a 3 × 3 × 3 block then share a bucket.
 */
export const CELL_HASH_Y = 0x3779b1a7;
export const CELL_HASH_Z = 0x5bd1e995;
export const MIN_BUCKETS = 4096;
/** Scatters the hashes of neighbouring voxels over a table that is probed slot by slot. */
export const SLOT_HASH = 0x9e3779b1;

/** The ball that leaves no point out. */
export const EVERYWHERE = { centre: ZERO, radius: Infinity };

export const bucketsFor = (points: number): number => Math.max(MIN_BUCKETS, 2 ** Math.ceil(Math.log2(2 * points)));
