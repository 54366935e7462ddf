import { publication, type Publication, type Topic } from '@rigcal/graph';
import { borrow, toScanMessage, type CloudMessage, type Imu, type Scan } from '@rigcal/messages';
import { topicToken, topics } from '@rigcal/protocol';
import { bareFrame, type Notice } from '@rigcal/report';
import { ImuStream } from './imu/imu-stream';
import type { Decoded } from './lidar/decode-cloud';
import { describeTiming } from './lidar/describe';
import { LidarStream } from './lidar/lidar-stream';
import type { NamedSource } from './naming';
import type { Parameters } from './parameters';

export type SensorMessage = CloudMessage | Imu;

/** A driver's topic, and what rigcal publishes for it. */
export class Sensor {
  readonly name: string;
  readonly stream: LidarStream | ImuStream;
  /** What a user may call it, the most particular first. */
  readonly aliases: readonly string[];
  published = 0;
  readonly output: Topic;

  constructor(
    readonly source: NamedSource,
    { sensors, max_points }: Parameters,
  ) {
    const { name, topic, kind, opening } = source;
    this.name = name;
    this.aliases = [name, bareFrame(topic), topicToken(topic), bareFrame(source.frame)];
    const overrides =
      this.aliases.map((alias) => (Object.hasOwn(sensors, alias) ? sensors[alias] : undefined)).find(Boolean) ?? {};
    this.stream = kind === 'lidar' ? new LidarStream(overrides, max_points, opening) : new ImuStream(overrides, name);
    this.output = kind === 'lidar' ? topics.points.of(name) : topics.imu.of(name);
  }

  get lidar(): LidarStream | undefined {
    return this.stream instanceof LidarStream ? this.stream : undefined;
  }

  push(message: SensorMessage): Publication[] {
    const { stream } = this;
    if ('angular_velocity' in message) return stream instanceof ImuStream ? this.publish(stream.push(message)) : [];
    return stream instanceof LidarStream ? this.publish(stream.push(borrow(message))) : [];
  }

  pushDecoded(decoded: Decoded): Publication[] {
    return this.publish(this.lidar?.pushDecoded(decoded) ?? []);
  }

  finish(): Publication[] {
    return this.publish(this.stream.finish());
  }

  /** What has been inferred so far, in words. */
  inference(): string | undefined {
    const { stream } = this;
    if (stream instanceof LidarStream) return stream.survey && describeTiming(stream.survey);
    return stream.units && `rates are in ${stream.units.gyro} and accelerations in ${stream.units.accel}`;
  }

  notes(): Notice[] {
    const text = this.inference();
    return text ? [{ level: 'info', text: this.about(text) }] : [];
  }

  warnings(): Notice[] {
    return this.stream.warnings().map((text) => ({ level: 'warning', text: this.about(text) }));
  }

  private about(text: string): string {
    return `${this.name} (${this.source.topic}): ${text}`;
  }

  private publish(items: readonly (Scan | Imu)[]): Publication[] {
    this.published += items.length;
    return items.map((item) => publication(this.output, 'beams' in item ? toScanMessage(item, this.name) : item));
  }
}
