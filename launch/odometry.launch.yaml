# Replays a recording and publishes each LiDAR's motion under /rigcal.
# An argument left empty takes its value from the parameter file, or else the node's default.
launch:
  - arg: { name: bag, description: 'The recording' }
  - arg: { name: params, default: $(find-pkg-share rigcal)/config/none.yaml, description: 'A ROS 2 parameter file' }
  - arg: { name: start, default: '', description: 'Seconds to skip' }
  - arg: { name: duration, default: '', description: 'Seconds to play' }
  - arg: { name: rate, default: '', description: 'Times real time, with /clock. Under ros2 launch the default is 1' }
  - arg: { name: include, default: '', description: 'The only topics to play, as [/a, /b]' }
  - arg: { name: exclude, default: '', description: 'Topics to leave out, as [/a, /b]' }
  - arg: { name: reference, default: '', description: 'The LiDAR that the other sensors are placed against' }
  - arg: { name: guess, default: '', description: 'A file with a first guess of the mounts' }
  - arg: { name: obey_fixed, default: '', description: 'With false, axes that the guess calls fixed are measured too' }
  - arg: { name: backend, default: '', description: 'auto, gpu or cpu' }
  - arg: { name: reference_only, default: '', description: 'With true, only the reference is followed' }

  - node:
      pkg: rigcal
      exec: bag_player
      name: bag_player
      namespace: rigcal
      output: screen
      param:
        - from: $(var params)
        - { name: bag, value: $(var bag), type: str }
        - { name: start, value: $(var start) }
        - { name: duration, value: $(var duration) }
        - { name: rate, value: $(var rate) }
        - { name: include, value: $(var include) }
        - { name: exclude, value: $(var exclude) }

  - node:
      pkg: rigcal
      exec: scan_ingest
      name: scan_ingest
      namespace: rigcal
      output: screen
      param:
        - from: $(var params)
        - { name: reference, value: $(var reference), type: str }
        - { name: guess, value: $(var guess), type: str }
        - { name: obey_fixed, value: $(var obey_fixed) }

  - node:
      pkg: rigcal
      exec: gpu_odometry
      name: gpu_odometry
      namespace: rigcal
      output: screen
      param:
        - from: $(var params)
        - { name: backend, value: $(var backend), type: str }
        - { name: reference_only, value: $(var reference_only) }
