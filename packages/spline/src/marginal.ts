import { beamBlock, BLOCKS, spaceBlock, timeBlock, type Span } from '@rigcal/estimation';
import { AXES, isInformed, joinBlocks, type Block, type Fit } from '@rigcal/evidence';
import { invertDefinite, range } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { sensorColumn, type Step } from './model';
import type { Converged } from './rounds';
import { sumBlocks } from './sum-blocks';
import { blend } from './vectors';

const UNKNOWNS = AXES.length;
const COVARIANCE_TOLERANCE = 1e-3;

export const blendSteps = (steps: readonly Step[], factors: readonly number[]): Step => ({
  rig: blend(
    steps.map(({ rig }) => rig),
    factors,
  ),
  planes: blend(
    steps.map(({ planes }) => planes),
    factors,
  ),
});

/** Adds divisions of different data that have the same blocks. */
export const overlay = (divisions: readonly (readonly Block[])[]): Block[] =>
  divisions[0].map((_, block) => joinBlocks(divisions.map((blocks) => blocks[block])));

/** The whole fit, reduced to one sensor's seven axes. The groupings hold the LiDARs' residuals alone. */
interface Marginal extends Pick<Fit, 'information' | 'groupings'> {
  /** For each axis, how all the unknowns follow a unit step of it. */
  readonly paths: readonly Step[];
  readonly driftStd: number;
}

/**
 * Moving an axis drags the trajectory, the planes and every other unknown along as the normal equations say, so each
 * residual's derivative along that path is its derivative with those marginalised. `span` is what the blocks of
 * time divide: the time that the sensor recorded.
 */
export async function marginalise(
  { model, system, solver, surfaces }: Converged,
  sensor: number,
  span: Span,
): Promise<Marginal | undefined> {
  const { coupling } = system;
  if (!solver || !coupling) return undefined;
  const column = sensorColumn(model, sensor);
  const unit = (axis: number) => ({
    rig: new Float64Array(system.gradient.length).fill(1, column + axis, column + axis + 1),
    planes: new Float64Array(3 * model.planes.length),
  });
  const columns = await Promise.all(range(UNKNOWNS).map((axis) => solver.solve(unit(axis), COVARIANCE_TOLERANCE)));
  const information = invertDefinite(
    new Matrix(columns.map(({ rig }) => Array.from(rig.subarray(column, column + UNKNOWNS)))),
  );
  const paths = range(UNKNOWNS).map((axis) => blendSteps(columns, information.getColumn(axis)));

  const derivatives = await Promise.all(paths.map((path) => coupling.changes(path)));
  const places = model.planes.map(({ centre }) => spaceBlock(...centre));
  const divisions = await Promise.all(
    surfaces.sightings.map(async ({ returns: { points, beams }, planeOf, residuals }, lidar) => {
      const rows = new Uint8Array(beams.length);
      const [time, space, beam] = sumBlocks(
        derivatives.map((each) => each[lidar]),
        await residuals.residuals(),
        [
          { count: BLOCKS.time, blockOf: rows.map((_, row) => timeBlock(points[4 * row + 3], span)) },
          { count: BLOCKS.space, blockOf: rows.map((_, row) => places[planeOf[row]]) },
          { count: BLOCKS.beam, blockOf: rows.map((_, row) => beamBlock(beams[row])) },
        ],
      );
      return { time, space, beam };
    }),
  );
  // Leaving out the only group of a LiDAR that does not name its lasers would leave out the LiDAR.
  const byLaser = divisions.map(({ beam }) => beam.filter(isInformed)).filter(({ length }) => length > 2);
  const groupings = [
    { over: 'time', blocks: overlay(divisions.map(({ time }) => time)) },
    { over: 'space', blocks: overlay(divisions.map(({ space }) => space)) },
    { over: 'beam', blocks: byLaser.flat() },
  ] as const;
  return { information, groupings, paths, driftStd: solver.frozenMapStds(column + UNKNOWNS, 1)[0] };
}
