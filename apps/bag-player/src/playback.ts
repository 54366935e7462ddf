import type { Publication } from '@rigcal/graph';
import {
  addSeconds,
  causeOf,
  CLOUD_TYPES,
  isCloudType,
  lend,
  type CloudMessage,
  type MessageTypes,
} from '@rigcal/messages';
import { OPENING_CLOUDS, topics, type EventOf } from '@rigcal/protocol';
import type { RecordedMessage, Recording } from '@rigcal/recording';
import { selectTimes, selectTopics, TF_STATIC, type Choice } from './selection';

const SENSOR_TYPES = [...CLOUD_TYPES, 'sensor_msgs/msg/Imu'] as const;
type SensorType = (typeof SENSOR_TYPES)[number];

/** Ingestion keeps what it decodes while it awaits a LiDAR's first clouds, so the wait must end. */
const OPENING_SECONDS = 30;

export type PlayedTopic = EventOf<'bag_opened'>['topics'][number];
export type Played = Publication & {
  readonly received: bigint;
  /** How far into the chosen time it is. Always below 1. */
  readonly fraction: number;
};

/** The chosen sensors' messages, decoded, after all of /tf_static. */
export class Playback {
  private readonly times: { readonly from: bigint; readonly to: bigint };
  private readonly sensors = new Map<string, SensorType>();
  private readonly playsTransforms: boolean;
  private readonly damaged = new Map<string, { count: number; cause: string }>();

  constructor(
    private readonly recording: Recording,
    choice: Choice,
    private readonly path: string,
  ) {
    const chosen = selectTopics(recording, choice, path);
    this.times = selectTimes(recording, choice, path);
    this.playsTransforms = chosen.some(({ name }) => name === TF_STATIC);
    for (const { name, type } of chosen) {
      const known = SENSOR_TYPES.find((each) => each === type);
      if (known && !this.sensors.has(name)) this.sensors.set(name, known);
    }
  }

  /** Looks ahead for what ingestion must know from the start: each sensor's frame, and which come early. */
  async survey(): Promise<PlayedTopic[]> {
    const found = new Map<string, { frame_id: string; count: number; last: bigint }>();
    const enough = (topic: string) => (isCloudType(this.sensors.get(topic) ?? '') ? OPENING_CLOUDS : 1);
    const wants = (topic: string) => this.sensors.has(topic) && (found.get(topic)?.count ?? 0) < enough(topic);
    let deadline;
    for await (const recorded of this.recording.messages({ ...this.times, wants })) {
      const played = this.decode(recorded);
      if (!played) continue;
      const { frame_id = (played.message as MessageTypes[SensorType]).header.frame_id, count = 0 } =
        found.get(recorded.topic) ?? {};
      found.set(recorded.topic, { frame_id, count: count + 1, last: recorded.received });
      recorded.release();
      if (isCloudType(recorded.type)) deadline ??= addSeconds(recorded.received, OPENING_SECONDS);
    }
    const played: PlayedTopic[] = [];
    for (const [name, type] of this.sensors) {
      const { frame_id, count, last } = found.get(name) ?? {};
      if (last === undefined) continue;
      played.push({ name, type, frame_id, opening: isCloudType(type) && last <= (deadline ?? last) ? count : 0 });
    }
    let opening = 0;
    for await (const { topic } of this.transforms()) if (topic.name === TF_STATIC) opening++;
    if (opening > 0) played.push({ name: TF_STATIC, type: topics.tfStatic.type, opening });
    this.damaged.clear();
    return played;
  }

  async *messages(): AsyncGenerator<Played> {
    yield* this.transforms();
    for await (const recorded of this.recording.messages({
      ...this.times,
      wants: (topic) => this.sensors.has(topic),
    })) {
      const played = this.decode(recorded);
      if (played) yield played;
    }
  }

  /** All that was found missing or damaged so far. */
  warnings(): string[] {
    const skipped = [...this.damaged].map(
      ([topic, { count, cause }]) => `${this.path}: ${count} damaged messages on ${topic} are left out: ${cause}`,
    );
    return [...[...this.recording.warnings].sort(), ...skipped];
  }

  /** They hold whenever they were published, so the time range does not apply. */
  private async *transforms(): AsyncGenerator<Played> {
    if (!this.playsTransforms) return;
    for await (const recorded of this.recording.messages({ wants: (topic) => topic === TF_STATIC })) {
      const played = this.decode(recorded);
      if (played) yield played;
    }
  }

  private decode(recorded: RecordedMessage): Played | undefined {
    const { topic: name, received } = recorded;
    const type = this.sensors.get(name);
    const topic = type ? { name, type } : topics.tfStatic;
    try {
      let message = recorded.decode(topic.type);
      if (isCloudType(topic.type) && recorded.isLent) message = lend(message as CloudMessage, recorded.release);
      else recorded.release();
      const { from, to } = this.times;
      const fraction = type ? Number(received - from) / (Number(to - from) + 1e3) : 0;
      return { topic, message, received, fraction };
    } catch (error) {
      recorded.release();
      const { count = 0, cause = causeOf(error) } = this.damaged.get(name) ?? {};
      this.damaged.set(name, { count: count + 1, cause });
      return undefined;
    }
  }
}
