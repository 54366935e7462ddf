export interface Time {
  readonly sec: number;
  readonly nanosec: number;
}

export interface Header {
  readonly stamp: Time;
  readonly frame_id: string;
}

export interface Vector3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Quaternion extends Vector3 {
  readonly w: number;
}

export interface PoseMessage {
  readonly position: Vector3;
  readonly orientation: Quaternion;
}

export interface PoseStamped {
  readonly header: Header;
  readonly pose: PoseMessage;
}

export interface PoseWithCovariance {
  readonly pose: PoseMessage;
  readonly covariance: ArrayLike<number>;
}

export interface PointField {
  readonly name: string;
  readonly offset: number;
  readonly datatype: number;
  readonly count: number;
}

export interface PointCloud2 {
  readonly header: Header;
  readonly height: number;
  readonly width: number;
  readonly fields: readonly PointField[];
  readonly is_bigendian: boolean;
  readonly point_step: number;
  readonly row_step: number;
  readonly data: Uint8Array;
  readonly is_dense: boolean;
}

export interface Imu {
  readonly header: Header;
  readonly orientation: Quaternion;
  readonly orientation_covariance: ArrayLike<number>;
  readonly angular_velocity: Vector3;
  readonly angular_velocity_covariance: ArrayLike<number>;
  readonly linear_acceleration: Vector3;
  readonly linear_acceleration_covariance: ArrayLike<number>;
}

export interface Odometry {
  readonly header: Header;
  readonly child_frame_id: string;
  readonly pose: PoseWithCovariance;
  readonly twist: {
    readonly twist: { readonly linear: Vector3; readonly angular: Vector3 };
    readonly covariance: ArrayLike<number>;
  };
}

export interface Path {
  readonly header: Header;
  readonly poses: readonly PoseStamped[];
}

export interface TransformStamped {
  readonly header: Header;
  readonly child_frame_id: string;
  readonly transform: { readonly translation: Vector3; readonly rotation: Quaternion };
}

export interface DiagnosticStatus {
  readonly level: number;
  readonly name: string;
  readonly message: string;
  readonly hardware_id: string;
  readonly values: readonly { readonly key: string; readonly value: string }[];
}

/** Livox's CustomMsg, with its points left packed: there are too many for an object each. */
export interface LivoxCloud {
  readonly header: Header;
  readonly timebase: bigint;
  readonly point_num: number;
  readonly lidar_id: number;
  /** Bytes from one point to the next: 19 in ROS 1, 20 in CDR. */
  readonly point_step: number;
  /** offset_time u32 (ns), x, y, z f32, then reflectivity, tag and line u8. The last point may lack its padding. */
  readonly points: Uint8Array;
}

/** The messages rigcal reads and writes, by ROS 2 type name. */
export interface MessageTypes {
  'sensor_msgs/msg/PointCloud2': PointCloud2;
  'sensor_msgs/msg/Imu': Imu;
  'livox_ros_driver/msg/CustomMsg': LivoxCloud;
  'livox_ros_driver2/msg/CustomMsg': LivoxCloud;
  'livox_interfaces/msg/CustomMsg': LivoxCloud;
  'nav_msgs/msg/Odometry': Odometry;
  'nav_msgs/msg/Path': Path;
  'geometry_msgs/msg/PoseWithCovarianceStamped': { readonly header: Header; readonly pose: PoseWithCovariance };
  'tf2_msgs/msg/TFMessage': { readonly transforms: readonly TransformStamped[] };
  'diagnostic_msgs/msg/DiagnosticArray': { readonly header: Header; readonly status: readonly DiagnosticStatus[] };
  'rosgraph_msgs/msg/Clock': { readonly clock: Time };
  'std_msgs/msg/String': { readonly data: string };
  'std_msgs/msg/Float64': { readonly data: number };
}

export type TypeName = keyof MessageTypes;
