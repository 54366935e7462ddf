import { isCloudType } from '@rigcal/messages';
import type { RecordedTopic } from '@rigcal/recording';

const RAW_PACKETS = [
  { type: /^velodyne_msgs\/msg\/Velodyne(Scan|Packet)$/, decoder: 'velodyne_pointcloud or Nebula' },
  { type: /^ouster\w*\/msg\/PacketMsg$/, decoder: "ouster_ros's replay launch file" },
  { type: /^(pandar|hesai)\w*\/msg\/\w*(Scan|Packet|Frame)$/, decoder: "Hesai's driver or Nebula" },
  { type: /^(rslidar|robosense)\w*\/msg\/\w*(Scan|Packet)$/i, decoder: 'rslidar_sdk or Nebula' },
  { type: /^nebula_msgs\/msg\/NebulaPackets?$/, decoder: 'Nebula' },
];

const MOST_LISTED = 12;

function remedy(topics: readonly RecordedTopic[]): string {
  const having = (type: RegExp) => topics.find((topic) => topic.count > 0 && type.test(topic.type));
  if (topics.some(({ type, count }) => isCloudType(type) && count > 0)) return 'widen the choice of topics or of time';
  for (const { type, decoder } of RAW_PACKETS) {
    const raw = having(type);
    if (raw)
      return `${raw.name} has raw packets: play the bag through ${decoder} and record the PointCloud2 it publishes`;
  }
  const silent = topics.find(({ type }) => isCloudType(type));
  if (silent) return `${silent.name} has no messages: check that the recorder's QoS matches the driver's`;
  const planar = having(/LaserScan$/);
  if (planar) return `${planar.name} is a planar scanner, and rigcal needs a 3D LiDAR`;
  return "record the PointCloud2 or Livox CustomMsg topic of the LiDAR's driver";
}

/** What a recording holds instead of clouds, and what to do. */
export function explainNoLidar(topics: readonly RecordedTopic[]): string {
  const listed = topics.slice(0, MOST_LISTED).map(({ name, type }) => `${name} (${type})`);
  const more = topics.length > MOST_LISTED ? ` and ${topics.length - MOST_LISTED} more` : '';
  return `no point cloud was found; ${remedy(topics)}. It holds ${listed.join(', ') || 'no topics'}${more}`;
}
