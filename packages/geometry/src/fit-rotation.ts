import { EigenvalueDecomposition } from 'ml-matrix';
import type { Mat3 } from './matrix3';
import { normalizeQuat, type Quat } from './rotation';

/** The rotation nearest a matrix. For m = Σ a · bᵀ it is the one that best takes each b to its a (Davenport). */
export function nearestRotation(m: Mat3): Quat {
  const gain = [
    [m[0] - m[4] - m[8], m[1] + m[3], m[2] + m[6], m[7] - m[5]],
    [m[1] + m[3], m[4] - m[0] - m[8], m[5] + m[7], m[2] - m[6]],
    [m[2] + m[6], m[5] + m[7], m[8] - m[0] - m[4], m[3] - m[1]],
    [m[7] - m[5], m[2] - m[6], m[3] - m[1], m[0] + m[4] + m[8]],
  ];
  const [x, y, z, w] = new EigenvalueDecomposition(gain, { assumeSymmetric: true }).eigenvectorMatrix.getColumn(3);
  return normalizeQuat(w < 0 ? [-x, -y, -z, -w] : [x, y, z, w]);
}
