import { matchesPattern } from '@rigcal/protocol';
import { bareFrame } from '@rigcal/report';
import type { Parameters } from '../parameters';
import type { SensorMessage } from '../sensor';

const words = (list: string) => new RegExp(`(^|[/_])(${list})($|[/_\\d])`, 'i');
const MERGED_TOPIC = words('merged?|merger|concat|concatenated|fused|combined|registered|accumulated|map|submap');
const DEPTH_TOPIC = words('depth|rgbd|stereo');
/** The frames of a robot or a world, into which clouds are moved to be merged. */
const SHARED_FRAME = /(^|\/)(base_link|base_footprint|odom|map|world|camera_init)$/;
const OWN_FIELDS = 'x y z time beam';

const isIncluded = (topic: string, { include }: Parameters) => include.some((each) => matchesPattern(each, topic));

/** Whether the patterns leave a topic in. Another rigcal's topics never are. */
export const isChosen = (topic: string, parameters: Parameters): boolean =>
  !topic.includes('/rigcal/') &&
  !parameters.exclude.some((pattern) => matchesPattern(pattern, topic)) &&
  (parameters.include.length === 0 || isIncluded(topic, parameters));

/** Why a topic is no sensor of its own, judging by its first message. To name it in `include` overrules a guess. */
export function objectionTo(topic: string, message: SensorMessage, parameters: Parameters): string | undefined {
  if (!('fields' in message)) return undefined;
  const fields = message.fields.map(({ name }) => name);
  if (fields.join(' ') === OWN_FIELDS) return "it holds rigcal's own clouds";
  if (parameters.include.some((pattern) => bareFrame(pattern.trim()) === bareFrame(topic))) return undefined;
  const frame = message.header.frame_id;
  const remedy = 'name it in include if it is one LiDAR';
  if (DEPTH_TOPIC.test(topic) || /optical/.test(frame) || fields.some((name) => /^rgba?$/.test(name))) {
    return `it looks like a depth camera's; ${remedy}`;
  }
  return MERGED_TOPIC.test(topic) || SHARED_FRAME.test(frame)
    ? `it looks merged from several clouds; ${remedy}`
    : undefined;
}
