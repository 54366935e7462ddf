import { calibrationMonitor } from '@rigcal/calibration-monitor';
import { gpuOdometry } from '@rigcal/gpu-odometry';
import type { NodeDefinition } from '@rigcal/graph';
import { mapRegistration } from '@rigcal/map-registration';
import { splineCalibration } from '@rigcal/spline-calibration';

/** Every executable that a launch file can name. */
export const NODES: readonly NodeDefinition[] = [gpuOdometry, splineCalibration, mapRegistration, calibrationMonitor];
