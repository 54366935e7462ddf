# The launch files' default: ros2 launch warns when it is given no file at all.
/**:
  ros__parameters: {}
