# Calibrates a rig from a recording. It also takes every argument of odometry.launch.yaml.
launch:
  - arg: { name: bag, description: 'The recording' }
  - arg: { name: out, default: '', description: 'A folder to save the result in' }
  - arg: { name: max_translation_std, default: '', description: 'Largest std of an estimated x, y or z, in metres' }
  - arg: { name: max_rotation_std, default: '', description: 'Largest std of an estimated angle, in radians' }
  - arg: { name: max_time_std, default: '', description: 'Largest std of an estimated time offset, in seconds' }

  - include:
      file: $(dirname)/odometry.launch.yaml
      arg:
        - { name: bag, value: $(var bag) }

  - node:
      pkg: rigcal
      exec: spline_calibration
      name: spline_calibration
      namespace: rigcal
      output: screen
      param: &estimator_parameters
        - from: $(var params)
        - { name: backend, value: $(var backend), type: str }
        - { name: max_translation_std, value: $(var max_translation_std) }
        - { name: max_rotation_std, value: $(var max_rotation_std) }
        - { name: max_time_std, value: $(var max_time_std) }

  - node:
      pkg: rigcal
      exec: map_registration
      name: map_registration
      namespace: rigcal
      output: screen
      param: *estimator_parameters

  - node:
      pkg: rigcal
      exec: calibration_monitor
      name: calibration_monitor
      namespace: rigcal
      output: screen
      param:
        - from: $(var params)
        - { name: out, value: $(var out), type: str }
        - { name: guess, value: $(var guess), type: str }
