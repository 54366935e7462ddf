import { BAND_WIDTH, CONTROL_STRIDE } from '../plane-residuals';

/** A point's row: its derivatives by four controls and by its plane, then its residual. */
export const ROW_STRIDE = BAND_WIDTH + 4;

const weights = new Float64Array(3);
const coefficients = new Float64Array(9);

/**
 * Writes the unweighted row of one point. Links turn by well under a radian, so three series stand in for sin θ / θ,
 * (1 − cos θ) / θ² and (θ − sin θ) / θ³.
 */
// prettier-ignore
export function splineRow(
  controls: Float64Array, segment: number, points: Float32Array, point: number,
  planes: Float64Array, plane: number, row: Float64Array,
): void {
  const first = CONTROL_STRIDE * segment, u = points[4 * point + 3];
  weights[0] = 1 - ((1 - u) * (1 - u) * (1 - u)) / 6;
  weights[1] = (1 + u * (3 + u * (3 - 2 * u))) / 6;
  weights[2] = (u * u * u) / 6;

  let x = points[4 * point], y = points[4 * point + 1], z = points[4 * point + 2];
  let px = controls[first], py = controls[first + 1], pz = controls[first + 2];
  for (let j = 2; j >= 0; j--) {
    const at = first + CONTROL_STRIDE * j, weight = weights[j];
    const vx = weight * controls[at + 12], vy = weight * controls[at + 13], vz = weight * controls[at + 14];
    const s = vx * vx + vy * vy + vz * vz;
    const b = 1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320 - s * (1 / 3628800))));
    const c = 1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * (1 / 362880 - s * (1 / 39916800))));
    const a = 1 - s * c;
    const cx = vy * z - vz * y, cy = vz * x - vx * z, cz = vx * y - vy * x;
    x += a * cx + b * (vy * cz - vz * cy); y += a * cy + b * (vz * cx - vx * cz); z += a * cz + b * (vx * cy - vy * cx);
    coefficients[3 * j] = a; coefficients[3 * j + 1] = b; coefficients[3 * j + 2] = c;
    px += weight * (controls[at + CONTROL_STRIDE] - controls[at]);
    py += weight * (controls[at + CONTROL_STRIDE + 1] - controls[at + 1]);
    pz += weight * (controls[at + CONTROL_STRIDE + 2] - controls[at + 2]);
  }

  const r = first + 3, nx = planes[plane], ny = planes[plane + 1], nz = planes[plane + 2];
  const wx = controls[r] * x + controls[r + 1] * y + controls[r + 2] * z;
  const wy = controls[r + 3] * x + controls[r + 4] * y + controls[r + 5] * z;
  const wz = controls[r + 6] * x + controls[r + 7] * y + controls[r + 8] * z;
  const dx = wx + px - planes[plane + 3], dy = wy + py - planes[plane + 4], dz = wz + pz - planes[plane + 5];
  row[24] = planes[plane + 6] * dx + planes[plane + 7] * dy + planes[plane + 8] * dz;
  row[25] = planes[plane + 9] * dx + planes[plane + 10] * dy + planes[plane + 11] * dz;
  row[26] = -1;
  row[27] = nx * dx + ny * dy + nz * dz;

  // The first control moves the whole segment. Each link then hands its share on from one control to the next.
  row[0] = nx; row[1] = ny; row[2] = nz;
  row[3] = wy * nz - wz * ny; row[4] = wz * nx - wx * nz; row[5] = wx * ny - wy * nx;
  let tx = controls[r] * row[3] + controls[r + 3] * row[4] + controls[r + 6] * row[5];
  let ty = controls[r + 1] * row[3] + controls[r + 4] * row[4] + controls[r + 7] * row[5];
  let tz = controls[r + 2] * row[3] + controls[r + 5] * row[4] + controls[r + 8] * row[5];
  for (let j = 0; j < 3; j++) {
    const at = first + CONTROL_STRIDE * j, weight = weights[j], m = at + 15, to = 6 * j + 6;
    const vx = weight * controls[at + 12], vy = weight * controls[at + 13], vz = weight * controls[at + 14];
    const a = coefficients[3 * j], b = coefficients[3 * j + 1], c = coefficients[3 * j + 2];
    const cx = vy * tz - vz * ty, cy = vz * tx - vx * tz, cz = vx * ty - vy * tx;
    const ex = vy * cz - vz * cy, ey = vz * cx - vx * cz, ez = vx * cy - vy * cx;
    const gx = weight * (tx - b * cx + c * ex), gy = weight * (ty - b * cy + c * ey), gz = weight * (tz - b * cz + c * ez);
    row[to] = weight * nx; row[to + 1] = weight * ny; row[to + 2] = weight * nz;
    for (let k = 0; k < 3; k++) row[to + 3 + k] = controls[m + k] * gx + controls[m + 3 + k] * gy + controls[m + 6 + k] * gz;
    for (let k = 0; k < 6; k++) row[to - 6 + k] -= row[to + k];
    tx += b * ex - a * cx; ty += b * ey - a * cy; tz += b * ez - a * cz;
  }
}
