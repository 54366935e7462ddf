import { isCloudType, secondsBetween, toNanoseconds } from '@rigcal/messages';
import { topics, type EventOf } from '@rigcal/protocol';
import type { Source } from './naming';
import type { SensorMessage } from './sensor';

/** With no player to list the sensors, those heard within this long of one's first message make the first rig. */
const LISTENING_SECONDS = 3;

export const sourcesInBag = (played: EventOf<'bag_opened'>['topics']): Source[] =>
  played
    .filter(({ type }) => isCloudType(type) || type === topics.imu.type)
    .map(({ name, type, frame_id = '', opening = 0 }) => ({
      topic: name,
      kind: isCloudType(type) ? 'lidar' : 'imu',
      frame: frame_id,
      opening,
    }));

export const sourceHeard = (topic: string, messages: readonly SensorMessage[]): Source => ({
  topic,
  kind: 'angular_velocity' in messages[0] ? 'imu' : 'lidar',
  frame: messages[0].header.frame_id,
  opening: 0,
});

export function heardEnough(messages: readonly SensorMessage[]): boolean {
  const [first, last] = [messages[0], messages[messages.length - 1]].map(({ header }) => toNanoseconds(header.stamp));
  // The count ends the wait for a driver whose stamps stand still.
  const isLidar = !('angular_velocity' in messages[0]);
  return secondsBetween(first, last) >= LISTENING_SECONDS || messages.length >= (isLidar ? 100 : 10_000);
}

/** A topic under the node's own namespace is rigcal's, and comes with a relative name. */
export const isForeign = (topic: string): boolean => topic.startsWith('/');
