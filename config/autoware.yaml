# A vehicle with Autoware's sensing topics: each LiDAR's raw cloud, before it is corrected for motion and merged.
/**/scan_ingest:
  ros__parameters:
    include: [/sensing/lidar/*/pointcloud_raw_ex, /sensing/imu/imu_data]

# A car needs longer than a hand-held rig to turn enough.
/**:
  ros__parameters:
    window: 120.0
