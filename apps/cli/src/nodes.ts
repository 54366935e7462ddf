import { bagPlayer } from '@rigcal/bag-player';
import { calibrationMonitor } from '@rigcal/calibration-monitor';
import { gpuOdometry } from '@rigcal/gpu-odometry';
import type { NodeDefinition } from '@rigcal/graph';
import { mapRegistration } from '@rigcal/map-registration';
import { scanIngest } from '@rigcal/scan-ingest';
import { splineCalibration } from '@rigcal/spline-calibration';

/** Every executable that a launch file can name. */
export const NODES: readonly NodeDefinition[] = [
  bagPlayer,
  scanIngest,
  gpuOdometry,
  splineCalibration,
  mapRegistration,
  calibrationMonitor,
];
