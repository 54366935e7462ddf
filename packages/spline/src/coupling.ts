import { BAND_WIDTH, type PlaneEquations } from '@rigcal/compute';
import { calibrationError } from '@rigcal/estimation';
import { multiplyBand, nudgeSpline, type BorderedBand } from '@rigcal/geometry';
import { controlUnknowns, rigUnknowns, sensorColumn, type Model, type Step } from './model';
import { mountModes } from './mount-modes';
import type { Sighting, Surfaces } from './surfaces';
import { addInto, blend, inner } from './vectors';

/** One LiDAR's plane residuals. The reference has no unknowns of its own, and so no modes. */
interface Term {
  readonly sighting: Sighting;
  readonly column: number;
  readonly modes: readonly Float64Array[];
}

/** Every LiDAR's plane residuals at one model: what ties the rig's unknowns to the planes'. */
export class Coupling {
  private readonly terms: Term[];

  constructor(
    private readonly model: Model,
    { sightings }: Surfaces,
  ) {
    this.terms = sightings.map((sighting, index) => ({
      sighting,
      column: sensorColumn(model, model.imus.length + index - 1),
      modes: index === 0 ? [] : mountModes(model.spline, model.lidars[index - 1]),
    }));
  }

  linearize(): Promise<PlaneEquations[]> {
    const { spline, planes, lidars } = this.model;
    return Promise.all(
      this.terms.map(({ sighting: { residuals, noise, placedBy }, modes }, index) => {
        const carrier =
          index === 0 ? spline : nudgeSpline(spline, blend(modes, calibrationError(lidars[index - 1], placedBy)));
        return residuals.linearize(
          carrier,
          planes.map((plane) => ({ ...plane, noise: plane.noise * noise })),
        );
      }),
    );
  }

  addTo(equations: readonly PlaneEquations[], matrix: BorderedBand, gradient: Float64Array): void {
    const { size, extra, border } = matrix;
    this.terms.forEach(({ column, modes }, index) => {
      addInto(matrix.band, equations[index].band);
      addInto(gradient, equations[index].gradient);
      modes.forEach((mode, k) => {
        const row = border.subarray((column + k - size) * (size + extra));
        const pushed = multiplyBand(equations[index].band, BAND_WIDTH, mode);
        addInto(row, pushed);
        for (let j = 0; j <= k; j++) row[column + j] += inner(pushed, modes[j]);
        gradient[column + k] += inner(mode, equations[index].gradient);
      });
    });
  }

  /** How a step moves the controls, as one LiDAR's returns feel it. */
  private felt({ column, modes }: Term, rig: Float64Array): Float64Array {
    return modes.reduce(
      (step, mode, k) => addInto(step, mode, rig[column + k]),
      rig.slice(0, controlUnknowns(this.model)),
    );
  }

  async toPlanes(rig: Float64Array): Promise<Float64Array> {
    const products = await Promise.all(
      this.terms.map((term) => term.sighting.residuals.toPlanes(this.felt(term, rig))),
    );
    return products.reduce((total, product) => addInto(total, product));
  }

  async toRig(planes: Float64Array): Promise<Float64Array> {
    const products = await Promise.all(this.terms.map(({ sighting }) => sighting.residuals.toControls(planes)));
    const total = new Float64Array(rigUnknowns(this.model));
    this.terms.forEach(({ column, modes }, index) => {
      addInto(total, products[index]);
      modes.forEach((mode, k) => (total[column + k] = inner(mode, products[index])));
    });
    return total;
  }

  /** For each LiDAR, how much a step changes each of its residuals. */
  changes({ rig, planes }: Step): Promise<Float32Array[]> {
    return Promise.all(this.terms.map((term) => term.sighting.residuals.changes(this.felt(term, rig), planes)));
  }
}
