const { acos, cos, max, min, sqrt, PI } = Math;

/** The weighted mean and principal axes of some points. One instance is reused, as it sits in per-point loops. */
export class Scatter {
  weight = 0;
  readonly mean = new Float64Array(3);
  /** Variances along the principal axes, smallest first. */
  readonly variances = new Float64Array(3);
  /** The axis of least variance; meaningful only where that variance stands apart from the next. */
  readonly normal = new Float64Array(3);
  private readonly sums = new Float64Array(9);

  clear(): void {
    this.weight = 0;
    for (let k = 0; k < 9; k++) this.sums[k] = 0;
  }

  add(x: number, y: number, z: number, weight: number): void {
    const { sums } = this;
    this.weight += weight;
    sums[0] += weight * x;
    sums[1] += weight * y;
    sums[2] += weight * z;
    sums[3] += weight * x * x;
    sums[4] += weight * x * y;
    sums[5] += weight * x * z;
    sums[6] += weight * y * y;
    sums[7] += weight * y * z;
    sums[8] += weight * z * z;
  }

  /** Solves the characteristic cubic in closed form. */
  // prettier-ignore
  solve(): void {
    const { sums, mean, variances, normal } = this;
    const share = 1 / this.weight;
    const x = (mean[0] = sums[0] * share), y = (mean[1] = sums[1] * share), z = (mean[2] = sums[2] * share);
    const xy = sums[4] * share - x * y, xz = sums[5] * share - x * z, yz = sums[7] * share - y * z;
    let xx = sums[3] * share - x * x, yy = sums[6] * share - y * y, zz = sums[8] * share - z * z;
    const middle = (xx + yy + zz) / 3;
    xx -= middle; yy -= middle; zz -= middle;
    const spread = sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
    const determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    const angle = spread > 0 ? acos(max(-1, min(1, determinant / (2 * spread * spread * spread)))) / 3 : 0;
    const most = 2 * spread * cos(angle), least = 2 * spread * cos(angle + (2 * PI) / 3);
    variances[0] = max(0, middle + least);
    variances[1] = middle - least - most;
    variances[2] = middle + most;
    // Every column of the adjugate of (covariance − least) lies along the normal; the longest is the most exact.
    xx -= least; yy -= least; zz -= least;
    const a = yy * zz - yz * yz, b = xx * zz - xz * xz, c = xx * yy - xy * xy;
    const ab = xz * yz - xy * zz, ac = xy * yz - xz * yy, bc = xy * xz - xx * yz;
    const column = a >= b && a >= c ? 0 : b >= c ? 1 : 2;
    const nx = column === 0 ? a : column === 1 ? ab : ac;
    const ny = column === 0 ? ab : column === 1 ? b : bc;
    const nz = column === 0 ? ac : column === 1 ? bc : c;
    const length = sqrt(nx * nx + ny * ny + nz * nz) || 1;
    normal[0] = nx / length; normal[1] = ny / length; normal[2] = nz / length;
  }
}
