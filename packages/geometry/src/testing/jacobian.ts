import { assertClose, largest } from './close';

/** The values of a function whose unknowns have been moved by `step`. */
type Evaluate = (step: Float64Array) => ArrayLike<number> | Promise<ArrayLike<number>>;

/** A row for each value and a column for each unknown, row-major. */
export async function centralDifferences(evaluate: Evaluate, unknowns: number, delta = 1e-6) {
  const columns: number[][] = [];
  for (let unknown = 0; unknown < unknowns; unknown++) {
    const moved = (by: number) => evaluate(new Float64Array(unknowns).fill(by, unknown, unknown + 1));
    const [ahead, behind] = [await moved(delta), await moved(-delta)];
    columns.push(Array.from(ahead, (value, row) => (value - behind[row]) / (2 * delta)));
  }
  return columns[0].flatMap((_, row) => columns.map((column) => column[row]));
}

/** Checks a row-major Jacobian against central differences, each column to a share of its own largest element. */
export async function assertJacobian(
  analytic: ArrayLike<number>,
  evaluate: Evaluate,
  unknowns: number,
  { delta = 1e-6, tolerance = 1e-6 } = {},
) {
  const numeric = await centralDifferences(evaluate, unknowns, delta);
  const floor = 1e-2 * largest(numeric);
  for (let unknown = 0; unknown < unknowns; unknown++) {
    const [actual, expected] = [analytic, numeric].map((all) =>
      Array.from(all).filter((_, i) => i % unknowns === unknown),
    );
    assertClose(actual, expected, tolerance * Math.max(floor, largest(expected)), `by unknown ${unknown}, value`);
  }
}
