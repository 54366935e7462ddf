import type { MatchSums } from '@rigcal/compute';
import { clamp, norm, principalAxes, rotate, scale, vec3At, type Quat } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { spreadOver } from './sample';
import {
  addOuter,
  blend,
  blockCongruence,
  diagonal,
  inner,
  isDefinite,
  N,
  times,
  unitSteps,
  zeros,
  type Square,
} from './square';

/** A direction is believed in full once the planes speak for it this many times more than their noise would. */
const CONVINCING = 3;
/** What stray matches may add to any direction, in returns that face it squarely. */
const STRAY = 0.1;
const PROBES = 32;
const FARTHEST_PROBE = 100;

/** What one sweep says of its pose and twist, as normal equations. */
export interface SweepEquations {
  readonly information: Square;
  readonly pull: number[];
  /** Stiffness along the directions that the sweep leaves open, if there are any. */
  readonly hold?: Square;
}

export interface Trust {
  readonly noise: number;
  /** How far the map's normals are off, in radians. */
  readonly tilt: number;
  /** vᵀ · mobility · v is the mean squared distance by which a step v moves the returns. */
  readonly mobility: Square;
}

export function mobilityOf(points: Float32Array, rotation: Quat, duration: number): Square {
  const probes = spreadOver(points, PROBES);
  const mobility = diagonal(Array<number>(N).fill(1e-7));
  const row = zeros(N);
  /** How a probe moves along one axis: with the pose's shift and turn, and with the twist's over the time t. */
  const addShift = (axis: number, byRoll: number, byPitch: number, byYaw: number, t: number) => {
    for (let k = 0; k < 3; k++) row[k] = Number(k === axis);
    row[3] = byRoll;
    row[4] = byPitch;
    row[5] = byYaw;
    for (let k = 0; k < 6; k++) row[6 + k] = t * row[k];
    addOuter(mobility, 1 / PROBES, row);
  };
  for (let at = 0; at < probes.length; at += 4) {
    const arm = rotate(rotation, vec3At(probes, at));
    const [x, y, z] = scale(arm, Math.min(1, FARTHEST_PROBE / norm(arm)));
    const t = duration > 0 ? probes[at + 3] - duration / 2 : 0;
    addShift(0, 0, z, -y, t);
    addShift(1, -z, 0, x, t);
    addShift(2, y, -x, 0, t);
  }
  return mobility;
}

/** Takes out of the equations each direction whose strength, for its mobility, does not stand clear of `spurious`. */
function withoutSpurious(
  equations: SweepEquations,
  tested: Square,
  mobility: Square,
  spurious: number,
): SweepEquations {
  const units = unitSteps(mobility);
  const whiten = zeros(0).concat(...units);
  const strengths = units.map((unit) => times(whiten, times(tested, unit)));
  const [information, pull, hold] = [equations.information.slice(), [...equations.pull], zeros()];
  for (const { value, direction } of principalAxes(new Matrix(strengths))) {
    const doubt = clamp((CONVINCING - value / spurious) / (CONVINCING - 1), 0, 1);
    if (doubt === 0) break;
    const step = zeros(N).map((_, i) => units.reduce((total, unit, k) => total + direction[k] * unit[i], 0));
    const dual = times(mobility, step);
    const along = inner(step, equations.pull);
    addOuter(information, -doubt * value, dual);
    addOuter(hold, doubt * spurious, dual);
    dual.forEach((entry, i) => (pull[i] -= doubt * along * entry));
  }
  return { information, pull, hold };
}

/**
 * From sums over the poses at ±duration / 2. Normals that are a little off resist a slide along their planes as if
 * they had seen it, so directions that are resisted no more than that are left open.
 */
export function sweepEquations(sums: MatchSums, duration: number, { noise, tilt, mobility }: Trust): SweepEquations {
  const { hessian, gradient } = sums;
  const [half, weight] = [duration / 2, 1 / noise];
  const information = blockCongruence(hessian, weight, -half * weight, weight, half * weight);
  const pull = zeros(N);
  for (let i = 0; i < 6; i++) {
    pull[i] = weight ** 2 * (gradient[i] + gradient[i + 6]);
    pull[i + 6] = weight ** 2 * half * (gradient[i + 6] - gradient[i]);
  }
  const spurious = weight ** 2 * (sums.weight * tilt ** 2 + STRAY);
  // An instantaneous sweep says nothing of its twist, which must not be held for that.
  const tested = information.slice();
  for (let i = 6; i < N && duration === 0; i++) tested[(N + 1) * i] = spurious;
  if (isDefinite(blend(1, tested, -CONVINCING * spurious, mobility))) return { information, pull };
  return withoutSpurious({ information, pull }, tested, mobility, spurious);
}
