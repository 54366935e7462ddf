# The live nodes, with a recording in the drivers' place.
launch:
  - include:
      file: $(find-pkg-share rigcal)/launch/live.launch.yaml
      arg:
        - { name: out, value: live }
        - { name: reference, value: lidar_top }
  - node:
      pkg: rigcal
      exec: bag_player
      namespace: drivers
      param:
        - { name: bag, value: $(var bag), type: str }
        - { name: rate, value: 1.0 }
