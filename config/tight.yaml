# For a rig that maps at long range: an axis counts as estimated only when it is known three times better than usual.
/**:
  ros__parameters:
    max_translation_std: 0.005
    max_rotation_std: 0.00087 # 0.05°
    max_time_std: 0.00067
