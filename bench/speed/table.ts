import { mean, median, quantile } from '@rigcal/geometry';
import type { Sample, SpeedReport } from './measurement';

const figure = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

const spread = (values: readonly number[]) =>
  `${figure(median(values))} (${figure(Math.min(...values))} to ${figure(Math.max(...values))})`;

function markdown(head: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** The warm runs' medians, with the least and the greatest in brackets. */
export function speedTables({ samples, failures }: SpeedReport): string {
  const [repeated, whole]: string[][][] = [[], []];
  for (const [name, runs] of Object.entries(samples)) {
    const [cold, ...warm] = runs;
    const over = (measure: (sample: Sample) => number) => spread(warm.map(measure));
    if (cold.passes.length > 1) {
      const statistics = [median, mean, (values: readonly number[]) => quantile(values, 0.99)];
      const later = statistics.map((statistic) => over(({ passes }) => statistic(passes.slice(1).flat())));
      repeated.push([name, ...later, over(({ passes }) => median(passes[0]))]);
    } else {
      const peak = Math.max(...runs.map(({ peak_bytes }) => peak_bytes)) / 1e6;
      const cpu = median(warm.map(({ cpu_seconds }) => cpu_seconds));
      whole.push([name, over(({ seconds }) => seconds), ...[cold.seconds, cpu, peak].map(figure)]);
    }
  }
  return [
    markdown(['Each scan or fit', 'Median, ms', 'Mean, ms', '99th percentile, ms', 'First pass, median ms'], repeated),
    markdown(['Fresh process', 'Warm, s', 'Cold, s', 'CPU, s', 'Peak memory, MB'], whole),
    ...Object.entries(failures).map(([name, reason]) => `${name} failed: ${reason}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}
