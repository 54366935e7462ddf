# A Mid-360 with its built-in IMU, as livox_ros_driver2 publishes them. Stating the units spares the wait to infer them.
/**/scan_ingest:
  ros__parameters:
    include: [/livox/lidar, /livox/imu]
    sensors:
      livox_imu:
        gyro_unit: rad/s
        accel_unit: g
