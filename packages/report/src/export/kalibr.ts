import { toMatrix, type Pose } from '@rigcal/geometry';
import { relate, type Member } from './members';
import { decimal, indented, yamlComments, yamlList, yamlText, type Exported } from './text';

function matrixLines(key: string, { rotation, translation }: Pose): string[] {
  const rows = translation.map((shift, row) => [...toMatrix(rotation).slice(3 * row, 3 * row + 3), shift]);
  return [`${key}:`, ...indented([...rows, [0, 0, 0, 1]].map((row) => `- ${yamlList(row)}`))];
}

function fromImu(lidar: Member, imu: Member): Exported {
  const { T_a_b, timeOffset, poseCaveats, timeCaveats } = relate(lidar, imu, lidar.frame);
  const lines = [
    ...yamlComments([`p_${lidar.frame} = T_cam_imu * p_${imu.frame}`, ...poseCaveats]),
    ...matrixLines('T_cam_imu', T_a_b),
    ...yamlComments([`t_${imu.frame} = t_${lidar.frame} + timeshift_cam_imu`, ...timeCaveats]),
    `timeshift_cam_imu: ${decimal(-timeOffset)}`,
  ];
  return { lines, caveats: [...poseCaveats, ...timeCaveats] };
}

function fromPrevious(lidar: Member, previous: Member): Exported {
  const { T_a_b, poseCaveats } = relate(lidar, previous, lidar.frame);
  const notes = [`p_${lidar.frame} = T_cn_cnm1 * p_${previous.frame}`, ...poseCaveats];
  return { lines: [...yamlComments(notes), ...matrixLines('T_cn_cnm1', T_a_b)], caveats: poseCaveats };
}

/** A camera chain in which each LiDAR stands for a camera. */
export function kalibr(lidars: readonly Member[], imu: Member | undefined, remarks: readonly string[]): Exported {
  const parts = lidars.map((lidar, index) => [
    ...(imu ? [fromImu(lidar, imu)] : []),
    ...(index > 0 ? [fromPrevious(lidar, lidars[index - 1])] : []),
  ]);
  const cameras = lidars.flatMap(({ frame, topic = frame }, index) => [
    `cam${index}:`,
    ...indented([`rostopic: ${yamlText(topic)}`, ...parts[index].flatMap(({ lines }) => lines)]),
  ]);
  return { lines: [...yamlComments(remarks), ...cameras], caveats: parts.flat().flatMap(({ caveats }) => caveats) };
}
