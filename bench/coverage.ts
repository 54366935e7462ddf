import type { Axis } from '@rigcal/evidence';
import { DEGREE, median, quantile } from '@rigcal/geometry';
import type { RigTrial } from './rig-trial';

const QUANTITIES: { name: string; axes: Axis[]; unit: string; size: number }[] = [
  { name: 'translation', axes: ['x', 'y', 'z'], unit: 'mm', size: 1e-3 },
  { name: 'rotation', axes: ['roll', 'pitch', 'yaw'], unit: '°', size: DEGREE },
  { name: 'time', axes: ['time'], unit: 'ms', size: 1e-3 },
];

/** For each kind of sensor and quantity: how large the errors are, and how often the 95% interval held the truth. */
export function coverage(trials: readonly RigTrial[]) {
  return (['lidar', 'imu'] as const).flatMap((kind) => {
    const sensors = trials.flatMap((trial) => trial.sensors).filter((sensor) => sensor.kind === kind);
    return QUANTITIES.map(({ name, axes, unit, size }) => {
      const claims = sensors.flatMap((sensor) => sensor.axes).filter(({ axis }) => axes.includes(axis));
      const errors = claims.map(({ error }) => Math.abs(error) / size);
      const stdsOff = claims.map(({ error, std }) => Math.abs(error) / std);
      return {
        kind,
        quantity: name,
        estimated: `${claims.length} of ${axes.length * sensors.length}`,
        'median error': `${median(errors)?.toPrecision(2)} ${unit}`,
        '95% of errors': `${quantile(errors, 0.95)?.toPrecision(2)} ${unit}`,
        'held (%)': Number(((100 * stdsOff.filter((off) => off <= 1.96).length) / claims.length).toFixed(1)),
        'worst (stds)': Number(Math.max(...stdsOff).toFixed(1)),
      };
    });
  });
}
