import { publication, type Publication } from '@rigcal/graph';
import { notice, parseEvent, topics, type Health } from '@rigcal/protocol';
import type { Ingestion } from '../ingestion';
import type { Parameters } from '../parameters';
import { heardEnough } from '../roster';
import type { SensorMessage } from '../sensor';
import { Feed } from './feed';
import { isChosen, objectionTo } from './vetting';

/** A topic that carries one latched cloud is no sensor. */
const FEWEST_MESSAGES = 3;
/** A LiDAR can take most of a minute to spin up after the others. */
const REFERENCE_WAIT_MS = 60_000;

/** Finds the sensors among the topics of a robot as they come and go, and hands their messages to ingestion. */
export class LiveIngestion {
  private readonly feeds = new Map<string, Feed>();
  /** Topics that start together are named together, so each is listened to for a while. */
  private readonly newcomers = new Map<string, SensorMessage[]>();
  private firstHeardMs: number | undefined;

  constructor(
    readonly ingestion: Ingestion,
    private readonly parameters: Parameters,
  ) {}

  feed(topic: string): Feed {
    const feed = this.feeds.get(topic) ?? new Feed();
    this.feeds.set(topic, feed);
    return feed;
  }

  /** The transport asks this of a topic again and again, for as long as it has a publisher. */
  accepts(topic: string): boolean {
    if (!isChosen(topic, this.parameters)) return false;
    const feed = this.feed(topic);
    feed.advertise();
    return feed.objection === undefined;
  }

  take(topic: string, message: SensorMessage): Publication[] {
    const { ingestion } = this;
    const feed = this.feed(topic);
    if (feed.objection) return [];
    feed.objection = feed.isNew ? objectionTo(topic, message, this.parameters) : undefined;
    if (feed.objection) return [notice('info', `${topic} is left out: ${feed.objection}`)];
    if (performance.now() - (this.firstHeardMs ??= performance.now()) > REFERENCE_WAIT_MS)
      ingestion.preferred = undefined;

    const { setback, pause } = feed.hear(message);
    if (setback || pause) this.newcomers.delete(topic);
    if (!ingestion.sensors.has(topic)) return this.listenTo(topic, message);
    if (setback) ingestion.restart(topic);
    const news = setback
      ? `its clock went back by ${setback.toFixed(1)} s`
      : pause && `it is back after ${pause.toFixed(1)} s`;
    const notices = news ? [notice('warning', `${topic}: ${news}, so its data starts afresh`)] : [];
    return [...notices, ...ingestion.take(topic, message)];
  }

  health(): Health[] {
    const feeds = [...this.feeds].map(([topic, feed]) => {
      const sensor = this.ingestion.sensors.get(topic);
      const health = feed.health(topic, sensor?.stream.warnings().join('; ') ?? '');
      const isHeld = health.level === 'ok' && sensor?.source.kind === 'imu' && sensor.inference() === undefined;
      return isHeld ? { ...health, message: 'held back until its units show: tilt the rig, or set gyro_unit' } : health;
    });
    return [this.overall(), ...feeds];
  }

  private overall(): Health {
    const { reference, preferred, sensors } = this.ingestion;
    const waiting = (message: string): Health => ({ level: 'warning', message });
    const aliases = [...sensors.values()].flatMap((sensor) => sensor.aliases);
    const stranger = Object.keys(this.parameters.sensors).find((key) => !aliases.includes(key));
    if (reference && stranger) return waiting(`the parameter sensors.${stranger} names no sensor so far`);
    if (reference) return { level: 'ok', message: `found ${sensors.size} sensors; the reference is ${reference.name}` };
    if (this.newcomers.size > 0) return { level: 'ok', message: 'listening to the first messages' };
    const lidars = [...sensors.values()].filter(({ lidar }) => lidar).map(({ name }) => name);
    const wanted = this.parameters.reference ?? (preferred && `${preferred} of the saved calibration`);
    if (wanted && lidars.length > 0)
      return waiting(`waiting for the reference ${wanted}; the LiDARs so far are ${lidars.join(', ')}`);
    if (lidars.length > 0) return waiting(`waiting for usable clouds from ${lidars.join(', ')}`);
    const { include, exclude } = this.parameters;
    const patterns = include.length + exclude.length > 0 ? ', and include and exclude' : '';
    return waiting(`waiting for a LiDAR: none publishes. Check its driver, ROS_DOMAIN_ID${patterns}`);
  }

  private listenTo(topic: string, message: SensorMessage): Publication[] {
    const heard = this.newcomers.get(topic) ?? [];
    this.newcomers.set(topic, heard);
    heard.push(message);
    if (!heardEnough(heard)) return [];
    const sensors = [...this.newcomers].filter(([, messages]) => messages.length >= FEWEST_MESSAGES);
    for (const [name] of sensors) this.newcomers.delete(name);
    return this.ingestion.adopt(new Map(sensors));
  }
}

/** The rig also has a topic of its own, where a node that starts late finds it however many events have followed. */
export function withRigTopic(output: Publication): Publication[] {
  const event = output.topic.name === topics.events.name && (output.message as { data: string });
  return event && parseEvent(event).event === 'rig' ? [output, publication(topics.rig, event)] : [output];
}
