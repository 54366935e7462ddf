# An Ouster with its built-in IMU, as ouster-ros publishes them. It leaves out the clouds of second returns.
/**/scan_ingest:
  ros__parameters:
    include: ['*/ouster/points', '*/ouster/imu']
