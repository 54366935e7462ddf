import { AXES, type Block } from '@rigcal/evidence';
import { invertDefinite, solveVector } from '@rigcal/geometry';
import { Matrix } from 'ml-matrix';
import { calibrationError, nudgeCalibration, type Calibration } from './calibration';

/** What a second or two of data say about a calibration that is supposed to hold. */
export interface Recheck {
  /** From that calibration to the one that fits them, along each of the seven axes. */
  readonly change: readonly number[];
  readonly stds: readonly number[];
  /** The share of the data that fits after the change. */
  readonly agreement: number;
}

/** The mount is all but free. The clock is not, since over so short a time a steady turn cannot tell the two apart. */
const SPREAD = [0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 1e-3, 1e-9];

/** Gauss-Newton steps away from a known calibration. */
export class Refit {
  calibration: Calibration;
  private information = Matrix.diag(SPREAD.map((spread) => spread ** -2));

  /** Neighbouring residuals share odometry's error, so `overcount` of them are worth one that is independent. */
  constructor(
    private readonly known: Calibration,
    private readonly overcount: number,
  ) {
    this.calibration = known;
  }

  /** Takes the normal equations of all eight unknowns at the current calibration. */
  step({ information, gradient }: Block): void {
    const strayed = calibrationError(this.calibration, this.known);
    this.information = Matrix.diag(SPREAD.map((spread) => spread ** -2)).add(Matrix.div(information, this.overcount));
    const descent = SPREAD.map((spread, i) => -gradient[i] / this.overcount - strayed[i] / spread ** 2);
    this.calibration = nudgeCalibration(this.calibration, solveVector(this.information, descent));
  }

  outcome(agreement: number): Recheck {
    return {
      change: calibrationError(this.calibration, this.known).slice(0, AXES.length),
      stds: invertDefinite(this.information).diag().slice(0, AXES.length).map(Math.sqrt),
      agreement,
    };
  }
}
