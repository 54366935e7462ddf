import type { StageCost } from '@rigcal/compute';
import { sum } from '@rigcal/geometry';
import { axisTable } from '@rigcal/report';

const COLUMNS: readonly (readonly [title: string, key: keyof StageCost, unit: number, digits: number])[] = [
  ['wall\nms', 'wall_seconds', 1e-3, 0],
  ['CPU\nms', 'cpu_seconds', 1e-3, 0],
  ['device\nms', 'device_seconds', 1e-3, 1],
  ['dis-\npatches', 'dispatches', 1, 0],
  ['read-\nbacks', 'read_backs', 1, 0],
  ['MB\nup', 'bytes_uploaded', 1e6, 1],
  ['MB\ndown', 'bytes_read_back', 1e6, 1],
  ['normals\ncomputed', 'normals_computed', 1, 0],
  ['normals\nrepaired', 'normals_repaired', 1, 0],
];

export function formatProfile(stages: ReadonlyMap<string, StageCost>): string {
  const row = (name: string, costs: readonly StageCost[]) => [
    name,
    ...COLUMNS.map(([, key, unit, digits]) => (sum(costs.map((cost) => cost[key])) / unit).toFixed(digits)),
  ];
  return axisTable(
    ['stage', ...COLUMNS.map(([title]) => title)],
    [...[...stages].map(([name, cost]) => row(name, [cost])), row('all', [...stages.values()])],
  );
}
