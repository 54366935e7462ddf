import type { Gate, MapMatches, MountTrial } from '../compute';
import type { PosePath } from '../pose-path';
import { MOUNT_UNKNOWNS, SWEEP_UNKNOWNS, type MatchSums } from '../sums';
import { PathCursor, turn } from './path-cursor';
import { RowSums } from './row-sums';
import type { HostSurfaceMap } from './surface-map';

const query = new Float64Array(3);
const arm = new Float64Array(3);
const mountArm = new Float64Array(3);
const mountRotation = new Float64Array(4);
const motion = new Float64Array(6);
const row = new Float64Array(SWEEP_UNKNOWNS);

export function lookUp(map: HostSurfaceMap, queries: Float32Array, reach: number): MapMatches {
  const matches = { nearest: new Int32Array(queries.length / 4), planes: new Float32Array(queries.length) };
  for (let at = 0; at < queries.length; at += 4) {
    for (let k = 0; k < 3; k++) query[k] = queries[at + k];
    if (map.match(query, reach)) for (let k = 0; k < 4; k++) matches.planes[at + k] = map.plane[k];
    matches.nearest[at / 4] = map.nearest[0];
  }
  return matches;
}

// prettier-ignore
export function matchSweep(map: HostSurfaceMap, returns: Float32Array, path: PosePath, gate: Gate): MatchSums {
  const sums = new RowSums(SWEEP_UNKNOWNS, gate.cutoff);
  const cursor = new PathCursor(path);
  const { plane } = map;
  for (let at = 0; at < returns.length; at += 4) {
    cursor.seek(returns[at + 3]);
    turn(cursor.rotation, 1, returns[at], returns[at + 1], returns[at + 2], arm);
    for (let k = 0; k < 3; k++) query[k] = arm[k] + cursor.translation[k];
    if (!map.match(query, gate.reach)) continue;
    const nx = plane[0], ny = plane[1], nz = plane[2], early = 1 - cursor.fraction;
    const cx = arm[1] * nz - arm[2] * ny, cy = arm[2] * nx - arm[0] * nz, cz = arm[0] * ny - arm[1] * nx;
    cursor.earlierRelative(motion);
    row[0] = early * nx; row[1] = early * ny; row[2] = early * nz;
    row[3] = early * (motion[3] * cx + motion[1] * cz - motion[2] * cy);
    row[4] = early * (motion[3] * cy + motion[2] * cx - motion[0] * cz);
    row[5] = early * (motion[3] * cz + motion[0] * cy - motion[1] * cx);
    // Nudging both poses alike moves the sweep rigidly, which gives the later pose's share.
    row[6] = nx - row[0]; row[7] = ny - row[1]; row[8] = nz - row[2];
    row[9] = cx - row[3]; row[10] = cy - row[4]; row[11] = cz - row[5];
    sums.add(row, plane);
  }
  return sums.finish(returns.length / 4);
}

// prettier-ignore
export function matchMount(map: HostSurfaceMap, returns: Float32Array, path: PosePath, trial: MountTrial, gate: Gate): MatchSums {
  const sums = new RowSums(MOUNT_UNKNOWNS, gate.cutoff);
  const cursor = new PathCursor(path);
  const { plane } = map;
  const { first, count, timeOffset, timeDrift, mount: { rotation, translation: [tx, ty, tz] } } = trial;
  mountRotation.set(rotation);
  for (let at = 4 * first; at < 4 * (first + count); at += 4) {
    const time = returns[at + 3];
    cursor.seek(time + timeOffset + timeDrift * time);
    turn(mountRotation, 1, returns[at], returns[at + 1], returns[at + 2], mountArm);
    turn(cursor.rotation, 1, mountArm[0] + tx, mountArm[1] + ty, mountArm[2] + tz, arm);
    for (let k = 0; k < 3; k++) query[k] = arm[k] + cursor.translation[k];
    if (!map.match(query, gate.reach)) continue;
    const nx = plane[0], ny = plane[1], nz = plane[2];
    turn(cursor.rotation, -1, nx, ny, nz, row);
    row[3] = mountArm[1] * row[2] - mountArm[2] * row[1];
    row[4] = mountArm[2] * row[0] - mountArm[0] * row[2];
    row[5] = mountArm[0] * row[1] - mountArm[1] * row[0];
    cursor.velocity(motion);
    row[6] =
      nx * (motion[0] + motion[4] * arm[2] - motion[5] * arm[1]) +
      ny * (motion[1] + motion[5] * arm[0] - motion[3] * arm[2]) +
      nz * (motion[2] + motion[3] * arm[1] - motion[4] * arm[0]);
    row[7] = row[6] * time;
    sums.add(row, plane);
  }
  return sums.finish(count);
}
