import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';

/** Removes the asymmetry that rounding leaves. */
export const symmetric = (square: Matrix): Matrix => square.transpose().add(square).div(2);

/** Solves a symmetric positive definite system, whatever the scales of its unknowns. */
const solveDefinite = (square: Matrix, right: Matrix): Matrix =>
  new CholeskyDecomposition(symmetric(square)).solve(right);

export const solveVector = (square: Matrix, right: readonly number[]): number[] =>
  solveDefinite(square, Matrix.columnVector(right)).getColumn(0);

export const invertDefinite = (square: Matrix): Matrix => symmetric(solveDefinite(square, Matrix.eye(square.rows)));

/** The eigenvalues and unit eigenvectors of a symmetric matrix, smallest first. */
export function principalAxes(square: Matrix): { value: number; direction: number[] }[] {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric(square), {
    assumeSymmetric: true,
  });
  return realEigenvalues.map((value, index) => ({ value, direction: eigenvectorMatrix.getColumn(index) }));
}
