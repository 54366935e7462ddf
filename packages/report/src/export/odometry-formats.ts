import { conjugate, toMatrix } from '@rigcal/geometry';
import { relate, type Member } from './members';
import { decimal, indented, yamlComments, yamlList, type Exported } from './text';

/** The settings of a LiDAR-inertial odometry for one pair of sensors. */
export type PairFormat = (lidar: Member, imu: Member, remarks: readonly string[]) => Exported;

type Ros = 1 | 2;

const parameterFile = (ros: Ros, lines: readonly string[]) =>
  ros === 1 ? lines : ['/**:', '  ros__parameters:', ...indented(lines, 2)];

/** It places the LiDAR in the IMU's frame, and subtracts its offset from the IMU's stamps. */
export const fastLio =
  (ros: Ros): PairFormat =>
  (lidar, imu, remarks) => {
    const { T_a_b: T, timeOffset, poseCaveats, timeCaveats } = relate(imu, lidar, imu.frame);
    const common = [
      ...yamlComments([`t_${lidar.frame} = t_${imu.frame} - time_offset_lidar_to_imu`, ...timeCaveats]),
      'time_sync_en: false',
      `time_offset_lidar_to_imu: ${decimal(timeOffset)}`,
    ];
    const mapping = [
      ...yamlComments([`p_${imu.frame} = extrinsic_R * p_${lidar.frame} + extrinsic_T`, ...poseCaveats]),
      'extrinsic_est_en: false',
      `extrinsic_T: ${yamlList(T.translation)}`,
      `extrinsic_R: ${yamlList(toMatrix(T.rotation))}`,
    ];
    const settings = ['common:', ...indented(common), 'mapping:', ...indented(mapping)];
    return {
      lines: [...yamlComments(remarks), ...parameterFile(ros, settings)],
      caveats: [...poseCaveats, ...timeCaveats],
    };
  };

/** It places the IMU in the LiDAR's frame. Its ROS 1 branch inverts extrinsicRPY before use; its ROS 2 branch does not. */
export const lioSam =
  (ros: Ros): PairFormat =>
  (lidar, imu, remarks) => {
    const { T_a_b: T, timeOffset, poseCaveats, timeCaveats } = relate(lidar, imu, lidar.frame);
    const clock = `LIO-SAM has no time offset: add ${decimal(timeOffset)} s to the stamps of ${imu.frame} before it reads them.`;
    const caveats = [...poseCaveats, clock, ...timeCaveats];
    const settings = [
      ...yamlComments([`p_${lidar.frame} = extrinsicRot * p_${imu.frame} + extrinsicTrans`, ...caveats]),
      `extrinsicTrans: ${yamlList(T.translation)}`,
      `extrinsicRot: ${yamlList(toMatrix(T.rotation))}`,
      '# This supposes that the IMU gives its orientation in the frame of its rates.',
      `extrinsicRPY: ${yamlList(toMatrix(ros === 1 ? T.rotation : conjugate(T.rotation)))}`,
    ];
    const nested = ros === 1 ? ['lio_sam:', ...indented(settings)] : settings;
    return { lines: [...yamlComments(remarks), ...parameterFile(ros, nested)], caveats };
  };

/** It places the IMU in the LiDAR's frame, and adds its offset to the IMU's stamps. */
export const glim: PairFormat = (lidar, imu, remarks) => {
  const { T_a_b: T, timeOffset, poseCaveats, timeCaveats } = relate(lidar, imu, lidar.frame);
  const rounded = (value: number) => Number(decimal(value));
  const settings = {
    notes: [...remarks, '"sensors" belongs in config_sensors.json, and "glim_ros" in config_ros.json.'],
    sensors: {
      notes: [`p_${lidar.frame} = T_lidar_imu * p_${imu.frame}, as x, y, z, qx, qy, qz, qw`, ...poseCaveats],
      T_lidar_imu: [...T.translation, ...T.rotation].map(rounded),
    },
    glim_ros: {
      notes: [`t_${lidar.frame} = t_${imu.frame} + imu_time_offset`, ...timeCaveats],
      imu_time_offset: rounded(timeOffset),
      points_time_offset: 0,
    },
  };
  return { lines: [JSON.stringify(settings, null, 2)], caveats: [...poseCaveats, ...timeCaveats] };
};
