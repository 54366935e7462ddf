import { AXES, type Block } from '@rigcal/evidence';
import { range } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';

const UNKNOWNS = AXES.length;
/** The lower triangle of the outer product of a row's derivatives and its residual. */
const PRODUCTS = ((UNKNOWNS + 1) * (UNKNOWNS + 2)) / 2;

/** A way to share rows out among so many blocks. */
interface Division {
  readonly count: number;
  readonly blockOf: Uint8Array;
}

function toBlock(sums: Float64Array): Block {
  const at = (i: number, j: number) => sums[(i * (i + 1)) / 2 + j];
  const axes = range(UNKNOWNS);
  return {
    information: new Matrix(axes.map((i) => axes.map((j) => at(Math.max(i, j), Math.min(i, j))))),
    gradient: axes.map((i) => at(UNKNOWNS, i)),
  };
}

/** A cell holds the rows that share their block in every division. */
function sumCells(columns: readonly Float32Array[], cellOf: Int32Array, cells: number): Float64Array {
  const sums = new Float64Array(cells * PRODUCTS);
  const row = new Float64Array(columns.length);
  for (let index = 0; index < cellOf.length; index++) {
    for (let i = 0, at = PRODUCTS * cellOf[index]; i < columns.length; i++) {
      const value = (row[i] = columns[i][index]);
      for (let j = 0; j <= i; j++) sums[at++] += value * row[j];
    }
  }
  return sums;
}

/** Sums rows into the blocks of each division, given each row's derivative by each axis. Later rows are left out. */
export function sumBlocks(
  derivatives: readonly Float32Array[],
  residuals: Float32Array,
  divisions: readonly Division[],
): Block[][] {
  const cellOf = new Int32Array(divisions[0].blockOf.length);
  let cells = 1;
  const strides = divisions.map(({ count, blockOf }) => {
    const stride = cells;
    for (let row = 0; row < cellOf.length; row++) cellOf[row] += stride * blockOf[row];
    cells *= count;
    return stride;
  });
  const byCell = sumCells([...derivatives, residuals], cellOf, cells);
  return divisions.map(({ count }, division) => {
    const sums = new Float64Array(count * PRODUCTS);
    for (let cell = 0; cell < cells; cell++) {
      const block = Math.floor(cell / strides[division]) % count;
      for (let k = 0; k < PRODUCTS; k++) sums[PRODUCTS * block + k] += byCell[PRODUCTS * cell + k];
    }
    return range(count).map((block) => toBlock(sums.subarray(PRODUCTS * block)));
  });
}
