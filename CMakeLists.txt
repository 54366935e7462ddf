# Makes a built checkout or installed copy known to `ros2 launch` and `ros2 run`. The executables stay where they are.
cmake_minimum_required(VERSION 3.14)
project(rigcal NONE)
find_package(ament_cmake REQUIRED)

if(NOT EXISTS "${PROJECT_SOURCE_DIR}/dist/cli.js")
  message(FATAL_ERROR "rigcal is not built: run npm ci in ${PROJECT_SOURCE_DIR}")
endif()

foreach(node bag_player scan_ingest gpu_odometry spline_calibration map_registration calibration_monitor)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/bin/node.js" "${PROJECT_BINARY_DIR}/${node}" SYMBOLIC)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${node}" DESTINATION lib/rigcal)
endforeach()
install(DIRECTORY launch config DESTINATION share/rigcal)

ament_package()
