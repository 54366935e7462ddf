import type { Driver } from './lidar/drivers';
import type { Pose, Vec3 } from './math';

/** Everything about a simulated recording. Units are SI; an effect that is left out is absent unless a default is given. */
export interface RigSpec {
  readonly seed: number;
  readonly duration: number;
  readonly scene: SceneSpec;
  readonly motion: MotionSpec;
  /** The first is the reference. */
  readonly sensors: readonly SensorSpec[];
  /** Boxes fixed to the rig, which its LiDARs see. */
  readonly body?: readonly { readonly centre: Vec3; readonly half: Vec3 }[];
  /** Whether /tf_static gives each sensor's mount under base_link, as it was before any knock. */
  readonly tfStatic?: boolean;
}

export interface SceneSpec {
  readonly kind: 'room' | 'warehouse' | 'yard' | 'corridor';
  readonly walkers?: number;
}

export interface MotionSpec {
  readonly kind: 'handheld' | 'drone' | 'rover' | 'straight' | 'still';
  /** Seconds of standstill before the motion starts. Without it the recording begins in motion. */
  readonly rest?: number;
  /** How fast the path is followed; default 1, at which a hand-held rig peaks at 2 rad/s. */
  readonly pace?: number;
}

/** t_true = t_sensor + offset + drift · (t − duration) */
export interface ClockSpec {
  readonly offsetNs?: bigint;
  readonly drift?: number;
  /** The std of each stamp's own error. */
  readonly jitter?: number;
}

interface CommonSpec {
  readonly frame: string;
  /** Default: /FRAME/points or /FRAME/data. */
  readonly topic?: string;
  /** T_rig_sensor */
  readonly mount: Pose;
  readonly clock?: ClockSpec;
  /** From `at` seconds on, the mount is mount · change. */
  readonly knock?: { readonly at: number; readonly change: Pose };
  /** Stretches with no messages, in seconds from the start. */
  readonly gaps?: readonly (readonly [from: number, to: number])[];
  /** /tf_static says mount · tfError. */
  readonly tfError?: Pose;
}

/** A sweep is `columns` firings of `beams` lasers each. */
export type PatternSpec = { readonly beams: number; readonly columns: number } & (
  | { readonly kind: 'spinning'; readonly elevation: readonly [low: number, high: number] }
  | { readonly kind: 'rosette' | 'dome' }
);

export interface LidarSpec extends CommonSpec {
  readonly kind: 'lidar';
  readonly pattern: PatternSpec;
  /** Default: ouster. */
  readonly driver?: Driver;
  /** Sweeps a second; default 10. */
  readonly rate?: number;
  /** The std of each range; default 0.01. */
  readonly rangeNoise?: number;
  /** The std of the constant range error that each beam is given. */
  readonly beamBias?: number;
  /** The share of rays stopped early by dust. */
  readonly dust?: number;
  /** The share of rays that never return. */
  readonly dropouts?: number;
  /** The share of sweeps that never arrive. */
  readonly lostScans?: number;
  /** Every ray of a sweep is cast at its stamp, as in other simulators. */
  readonly instantaneous?: boolean;
}

/** The faults of three gyros (rad/s) or three accelerometers (m/s²). */
export interface TriadSpec {
  /** White noise per √Hz. */
  readonly noise?: number;
  /** The std of the bias at the start. */
  readonly bias?: number;
  /** The bias's random walk per √s. */
  readonly walk?: number;
  /** The std of each axis's relative scale error. */
  readonly scaleError?: number;
  /** The amplitude of a rotor's vibration. */
  readonly vibration?: number;
}

export interface ImuSpec extends CommonSpec {
  readonly kind: 'imu';
  /** Samples a second; default 200. */
  readonly rate?: number;
  /** Noise, bias and walk default to those of a consumer MEMS part. */
  readonly gyro?: TriadSpec;
  readonly accelerometer?: TriadSpec;
  /** Units in the messages; default SI. */
  readonly forceUnit?: 'g';
  readonly rateUnit?: 'deg/s';
}

export type SensorSpec = LidarSpec | ImuSpec;
