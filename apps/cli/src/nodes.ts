import { calibrationMonitor } from '@rigcal/calibration-monitor';
import type { NodeDefinition } from '@rigcal/graph';

/** Every executable that a launch file can name. */
export const NODES: readonly NodeDefinition[] = [calibrationMonitor];
