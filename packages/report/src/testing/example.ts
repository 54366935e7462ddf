import { AXES } from '@rigcal/evidence';
import { DEGREE, fromRpy } from '@rigcal/geometry';
import { assembleResult, type ResultParts } from '../assemble';
import type { SensorResult } from '../sensor-schema';

export const axesWith = (claims: Partial<SensorResult['axes']> = {}) =>
  Object.fromEntries(AXES.map((axis) => [axis, claims[axis] ?? { status: 'estimated', std: 0.0005 }]));

export const exampleSensor = (changes = {}) =>
  ({
    frame: 'imu',
    kind: 'imu',
    verdict: 'pass',
    reasons: [],
    T_reference_sensor: {
      translation: [0.1234, -0.00001, -0.7],
      rotation: fromRpy([DEGREE, -2 * DEGREE, 90 * DEGREE]),
    },
    time_offset: 0.008,
    axes: axesWith(),
    covariance: Array(49).fill(0),
    unobservable_directions: [],
    evidence: null,
    ...changes,
  }) as SensorResult;

export const exampleResult = (changes: Partial<ResultParts> = {}) =>
  assembleResult({
    reference: 'top',
    sensors: [exampleSensor()],
    inputs: [{ path: 'a.mcap', bytes: 1, sha256: 'ab' }],
    work: [{ node: 'solver', backend: 'cpu', adapter: 'float64', settings: {}, counters: {} }],
    notices: [],
    ...changes,
  });
