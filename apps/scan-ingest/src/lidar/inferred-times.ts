import { median, sum } from '@rigcal/geometry';
import type { CloudLayout, Returns } from '@rigcal/messages';
import { azimuthOf, TURN, wrap } from './directions';
import type { FiringOrder } from './firing-order';

/** Where most rings begin. Some begin late, for want of returns. */
function seamOfRings({ points, beams }: Returns): number {
  const starts = [azimuthOf(points, 0)];
  for (let i = 1; i < beams.length; i++) if (beams[i] !== beams[i - 1]) starts.push(azimuthOf(points, i));
  const total = (part: (angle: number) => number) => sum(starts.map(part));
  const mean = Math.atan2(total(Math.sin), total(Math.cos));
  return mean + median(starts.map((angle) => wrap(angle - mean)));
}

/** Gives each return the seconds since the start of a sweep that takes `period` for a whole turn. */
export function assignTimes(layout: CloudLayout, returns: Returns, order: FiringOrder, period: number): void {
  const { points, indices } = returns;
  const { width, height } = layout;
  const count = indices.length;
  const seconds = order.share * period;
  if (order.kind === 'rings') {
    const seam = order.seam ?? seamOfRings(returns);
    for (let i = 0; i < count; i++) {
      const turns = (order.spin * (azimuthOf(points, i) - seam)) / TURN;
      points[4 * i + 3] = (turns - Math.floor(turns)) * period;
    }
  } else if (order.kind === 'turn') {
    const seam = azimuthOf(points, 0);
    for (let i = 0; i < count; i++) {
      const turns = (order.spin * (azimuthOf(points, i) - seam)) / TURN;
      // Its place in storage says which side of the seam a return is on.
      const roughly = (order.share * i) / count;
      points[4 * i + 3] = Math.max(0, turns + Math.round(roughly - turns)) * period;
    }
  } else if (order.kind === 'rows') {
    for (let i = 0; i < count; i++) points[4 * i + 3] = (((indices[i] / width) | 0) * seconds) / height;
  } else {
    const places = order.kind === 'columns' ? width : width * height;
    for (let i = 0; i < count; i++) points[4 * i + 3] = ((indices[i] % places) * seconds) / places;
  }
}
