import { defineNode } from '@rigcal/graph';
import { secondsBetween } from '@rigcal/messages';
import { calibrateLive, calibratorParameters, captureRecording, solveRecording } from '@rigcal/node-support';
import type { LiveCalibrator } from '@rigcal/node-support';
import { recheckImu } from '@rigcal/spline';
import { ZERO } from '@rigcal/geometry';
import { map } from 'rxjs';
import { z } from 'zod';
import { Schedule } from './schedule';
import { solve } from './solve';

const imus: LiveCalibrator = {
  kind: 'imu',
  solver: new URL('spline-solver.js', import.meta.url),
  seconds: { reference: 4, sensor: 2 },
  async recheck(_compute, capture, sensors) {
    const log = capture.lidar(capture.reference);
    const { fixes } = log.data();
    return sensors.map((tracked) => {
      const imu = capture.imu(tracked.sensor);
      const calibration = tracked.calibration(secondsBetween(imu.origin, log.origin));
      return recheckImu(fixes, { samples: imu.data(), calibration, gyroBias: tracked.latest?.imu?.gyro_bias ?? ZERO });
    });
  },
};

export const splineCalibration = defineNode({
  executable: 'spline_calibration',
  parameters: calibratorParameters.extend({
    solve_period: z.number().min(5).default(60).describe('Live: the most seconds of data between two solves'),
  }),
  run(context) {
    const { live, solve_period } = context.parameters;
    if (live) return calibrateLive(context, imus, new Schedule(solve_period));
    return captureRecording(context).pipe(
      map((capture) => ({ capture })),
      solveRecording(context, solve),
    );
  },
});
