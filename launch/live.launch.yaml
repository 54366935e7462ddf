# Calibrates the sensors that publish on ROS 2, and goes on watching them.
# An argument left empty takes its value from the parameter file, or else the node's default.
launch:
  - arg: { name: namespace, default: rigcal, description: 'For the nodes and their topics. No driver may share it' }
  - arg: { name: params, default: $(find-pkg-share rigcal)/config/none.yaml, description: 'A ROS 2 parameter file' }
  - arg: { name: include, default: '', description: 'The only sensor topics to use, as /a,/b. * stands for any text' }
  - arg: { name: exclude, default: '', description: 'Topics to leave out, in the same way' }
  - arg: { name: reference, default: '', description: 'The LiDAR that the other sensors are placed against' }
  - arg: { name: guess, default: '', description: 'A file with a first guess of the mounts' }
  - arg: { name: backend, default: '', description: 'auto, gpu or cpu' }
  - arg:
      name: out
      default: $(env ROS_HOME "$(env HOME)/.ros")/$(var namespace)
      description: 'The folder that keeps the calibration from one run to the next'
  - arg: { name: baseline, default: '', description: 'A result.json to start from, instead of the one in that folder' }
  - arg: { name: solve_period, default: '', description: 'The most seconds between two solves' }
  - arg: { name: publish_tf, default: '', description: 'With true, puts <sensor>_calibrated on /tf_static' }
  - arg: { name: use_sim_time, default: 'false', description: 'With true, reports are stamped by /clock' }
  - arg: { name: ingest, default: 'true', description: 'With false, scan_ingest runs on another host' }
  - arg: { name: estimate, default: 'true', description: 'With false, the other nodes do' }

  - node:
      if: $(var ingest)
      pkg: rigcal
      exec: scan_ingest
      name: scan_ingest
      namespace: $(var namespace)
      output: screen
      respawn: 'true'
      respawn_delay: 1.0
      param:
        - from: $(var params)
        - &live { name: live, value: true }
        - &sim_time { name: use_sim_time, value: $(var use_sim_time) }
        - { name: include, value: $(var include) }
        - { name: exclude, value: $(var exclude) }
        - { name: reference, value: $(var reference), type: str }
        - { name: guess, value: $(var guess), type: str }

  - node:
      <<: &estimator
        if: $(var estimate)
        pkg: rigcal
        namespace: $(var namespace)
        output: screen
        respawn: 'true'
        respawn_delay: 1.0
      exec: gpu_odometry
      name: gpu_odometry
      param: &computing
        - from: $(var params)
        - *live
        - *sim_time
        - &backend { name: backend, value: $(var backend), type: str }

  - node:
      <<: *estimator
      exec: spline_calibration
      name: spline_calibration
      param:
        - from: $(var params)
        - *live
        - *sim_time
        - *backend
        - { name: solve_period, value: $(var solve_period) }

  - node:
      <<: *estimator
      exec: map_registration
      name: map_registration
      param: *computing

  - node:
      <<: *estimator
      exec: calibration_monitor
      name: calibration_monitor
      param:
        - from: $(var params)
        - *live
        - *sim_time
        - { name: out, value: $(var out), type: str }
        - { name: guess, value: $(var guess), type: str }
        - { name: baseline, value: $(var baseline), type: str }
        - { name: publish_tf, value: $(var publish_tf) }
