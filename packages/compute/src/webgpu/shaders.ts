import * as constants from '../constants';
import { BAND_WIDTH, CONTROL_STRIDE, PLANE_STRIDE, PLANE_SUMS } from '../plane-residuals';
import { MOUNT_UNKNOWNS, packedLength, SWEEP_UNKNOWNS } from '../sums';
import allPlanes from './all-planes.wgsl';
import cells from './cells.wgsl';
import deskew from './deskew.wgsl';
import grid from './grid.wgsl';
import * as layout from './layout';
import mapPoint from './map-point.wgsl';
import matchSums from './match-sums.wgsl';
import matching from './matching.wgsl';
import path from './path.wgsl';
import planeFit from './plane-fit.wgsl';
import repair from './repair.wgsl';
import search from './search.wgsl';
import splineRow from './spline-row.wgsl';
import splineRows from './spline-rows.wgsl';
import splineSums from './spline-sums.wgsl';
import tile from './tile.wgsl';
import voxels from './voxels.wgsl';

const declarations = Object.entries({
  ...constants,
  ...layout,
  ...{ BAND_WIDTH, CONTROL_STRIDE, PLANE_STRIDE, PLANE_SUMS, MOUNT_UNKNOWNS, SWEEP_UNKNOWNS },
  MAX_SUMS: packedLength(SWEEP_UNKNOWNS),
})
  .filter(([, value]) => typeof value === 'number')
  .map(([name, value]) => `const ${name} = ${value};`)
  // Bundlers order a module's exports differently, and the sources' hashes must not depend on that.
  .sort();

const join = (...parts: string[]): string => [...declarations, ...parts].join('\n');

export const SOURCES = {
  voxels: join(cells, voxels),
  deskew: join(path, deskew),
  grid: join(cells, mapPoint, grid),
  matching: join(cells, mapPoint, search, planeFit, path, tile, matching, matchSums),
  allPlanes: join(cells, mapPoint, search, planeFit, allPlanes),
  repair: join(cells, mapPoint, search, repair),
  splineRows: join(splineRow, splineRows),
  splineSums: join(splineRow, tile, splineSums),
};

export type ShaderName = keyof typeof SOURCES;
