import { MOUNT_UNKNOWNS } from '@rigcal/compute';
import { range } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { nudgeCalibration, type Calibration } from './calibration';

/** By central differences of the given sizes: a row for each unknown of the calibration, and a column for each error. */
export function slopesOf(
  errorsAt: (calibration: Calibration) => number[],
  calibration: Calibration,
  sizeOf: (unknown: number) => number,
): Matrix {
  const unknowns = range(MOUNT_UNKNOWNS);
  return new Matrix(
    unknowns.map((unknown) => {
      const size = sizeOf(unknown);
      const [ahead, back] = [size, -size].map((by) =>
        errorsAt(
          nudgeCalibration(
            calibration,
            unknowns.map((k) => (k === unknown ? by : 0)),
          ),
        ),
      );
      return ahead.map((error, index) => (error - back[index]) / (2 * size));
    }),
  );
}
