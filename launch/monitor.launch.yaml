# Watches a calibrated rig for a sensor that has moved, and solves seldom. It takes every argument of live.launch.yaml.
launch:
  - arg: { name: baseline, default: '', description: 'The result.json in use; by default the last one saved live' }
  - arg: { name: solve_period, default: '600', description: 'The most seconds between two solves' }

  - include:
      file: $(dirname)/live.launch.yaml
