# Copy this file and keep what your rig needs. `rigcal parameters` lists every key.
/rigcal:
  bag_player:
    ros__parameters:
      exclude: [/points_merged]

  scan_ingest:
    ros__parameters:
      reference: lidar_top
      sensors:
        # A spinning LiDAR whose clouds have no point times, and are stamped when the sweep ends.
        lidar_side:
          stamp_at: end
        imu_link:
          accel_unit: g
