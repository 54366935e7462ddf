import type { Publication } from '@rigcal/graph';
import { InputError, type TransformStamped } from '@rigcal/messages';
import { announce, topics, type EventOf } from '@rigcal/protocol';
import {
  bareFrame,
  guessFromTransforms,
  linksOf,
  readGuess,
  withoutFixed,
  type Guess,
  type Notice,
} from '@rigcal/report';
import type { Decoded } from './lidar/decode-cloud';
import { nameSources, type Source } from './naming';
import type { Parameters } from './parameters';
import {
  describeSensor,
  guessNotices,
  namedReference,
  refuseUnknownSensors,
  widestView,
  type GuessSource,
} from './rig';
import { sourceHeard, sourcesInBag } from './roster';
import { Sensor, type SensorMessage } from './sensor';

const TF_STATIC = topics.tfStatic.name;

/**
 * Turns drivers' messages into a described rig and its data. Each sensor is inferred from its own messages, and the
 * rig from counts that the player gave beforehand, so the order between topics changes nothing.
 */
export class Ingestion {
  /** By topic. */
  readonly sensors = new Map<string, Sensor>();
  reference: Sensor | undefined;
  /** The LiDAR to wait for as the reference, if the user named none. */
  preferred: string | undefined;
  private readonly received = new Map<string, number>();
  private readonly transforms = new Map<string, TransformStamped>();
  private opening: Record<string, number> | undefined;
  /** Messages that came before the sensors were known, and output that waits for the rig to be announced. */
  private readonly unsorted = new Map<string, SensorMessage[]>();
  private held: Publication[] = [];
  private announced = '';
  private readonly said = new Set<string>();

  private constructor(
    private readonly parameters: Parameters,
    private readonly guessInFile: Guess | undefined,
  ) {}

  static async create(parameters: Parameters): Promise<Ingestion> {
    const guess = parameters.guess ? await readGuess(parameters.guess) : undefined;
    return new Ingestion(parameters, guess && !parameters.obey_fixed ? withoutFixed(guess) : guess);
  }

  openBag(played: EventOf<'bag_opened'>['topics']): Publication[] {
    this.opening = Object.fromEntries(played.map(({ name, opening = 0 }) => [name, opening]));
    this.enrol(sourcesInBag(played));
    const sensors = [...this.sensors.values()];
    refuseUnknownSensors(Object.keys(this.parameters.sensors), sensors);
    if (this.parameters.reference) namedReference(sensors, this.parameters.reference);
    return this.release();
  }

  /** With no player to list the sensors: takes in those that were heard, with their messages so far, by topic. */
  adopt(heard: ReadonlyMap<string, SensorMessage[]>): Publication[] {
    this.opening = {};
    for (const [topic, messages] of heard) this.unsorted.set(topic, messages);
    this.enrol([...heard].map(([topic, messages]) => sourceHeard(topic, messages)));
    return this.release();
  }

  /** Forgets all that was inferred about a sensor, whose driver may have started again with other settings. */
  restart(topic: string): void {
    const before = this.sensors.get(topic) as Sensor;
    const after = new Sensor(before.source, this.parameters);
    this.sensors.set(topic, after);
    if (this.reference === before) this.reference = after;
  }

  takeTransforms(transforms: readonly TransformStamped[]): Publication[] {
    this.count(TF_STATIC);
    for (const transform of transforms) this.transforms.set(transform.child_frame_id, transform);
    return this.release();
  }

  take(topic: string, message: SensorMessage): Publication[] {
    this.count(topic);
    const sensor = this.sensors.get(topic);
    if (!sensor) return this.takeFromStranger(topic, message);
    const before = this.knowledgeOf(sensor);
    const output = sensor.push(message);
    return this.reference && before === this.knowledgeOf(sensor) ? output : this.release(output);
  }

  /** For a surveyed LiDAR's next cloud, decoded by its recipe. */
  takeDecoded(topic: string, decoded: Decoded): Publication[] {
    this.count(topic);
    const output = (this.sensors.get(topic) as Sensor).pushDecoded(decoded);
    return this.reference ? output : this.release(output);
  }

  hasReceived(counts: Readonly<Record<string, number>>): boolean {
    return Object.entries(counts).every(([topic, count]) => (this.received.get(topic) ?? 0) >= count);
  }

  get isOpen(): boolean {
    return this.opening !== undefined;
  }

  finish(): Publication[] {
    const sensors = [...this.sensors.values()];
    const output = this.release(sensors.flatMap((sensor) => sensor.finish()));
    const { reference } = this;
    if (!reference || reference.published === 0) {
      const faults = (reference ? [reference] : sensors).flatMap((sensor) => (sensor.lidar ? sensor.warnings() : []));
      throw new InputError(`no usable cloud was found: ${faults.map(({ text }) => text).join('; ')}`);
    }
    const counts = Object.fromEntries(sensors.map(({ name, published }) => [name, published]));
    const notices = this.say(sensors.flatMap((sensor) => [...sensor.notes(), ...sensor.warnings()]));
    return [...output, ...notices, announce({ event: 'ingestion_ended', ...this.describe(reference), counts })];
  }

  private knowledgeOf({ stream }: Sensor): unknown {
    return 'units' in stream ? stream.units : stream.survey;
  }

  private count(topic: string): void {
    this.received.set(topic, (this.received.get(topic) ?? 0) + 1);
  }

  private takeFromStranger(topic: string, message: SensorMessage): Publication[] {
    if (this.isOpen) return [];
    const messages = this.unsorted.get(topic) ?? [];
    this.unsorted.set(topic, messages);
    messages.push(message);
    return [];
  }

  private enrol(sources: readonly Source[]): void {
    const earlier = [...this.sensors.values()].map(({ source }) => source);
    for (const source of nameSources(sources, earlier)) {
      const sensor = new Sensor(source, this.parameters);
      this.sensors.set(source.topic, sensor);
      this.held = this.held.concat((this.unsorted.get(source.topic) ?? []).flatMap((message) => sensor.push(message)));
    }
    this.unsorted.clear();
  }

  private chooseReference(): Sensor | undefined {
    if (!this.opening || !this.hasReceived(this.opening)) return undefined;
    const sensors = [...this.sensors.values()];
    const wanted = this.parameters.reference ?? this.preferred;
    const isHere = sensors.some(({ lidar, aliases }) => lidar && aliases.includes(bareFrame(wanted ?? '')));
    if (wanted && this.parameters.live && !isHere) return undefined;
    if (wanted) return namedReference(sensors, wanted);
    return widestView(sensors.filter(({ lidar }) => lidar?.surveyedEarly)) ?? widestView(sensors);
  }

  private get guessSource(): GuessSource {
    const guess = this.guessInFile ?? guessFromTransforms([...this.transforms.values()]);
    // Live, the sensors that a file places may be yet to come.
    const isFile = this.guessInFile !== undefined && !this.parameters.live;
    return { origin: this.parameters.guess || TF_STATIC, isFile, guess };
  }

  private describe(reference: Sensor) {
    const source = this.guessSource;
    return {
      reference: reference.name,
      sensors: [...this.sensors.values()].map((each) => describeSensor(each, reference, source)),
      tf_static: linksOf(guessFromTransforms([...this.transforms.values()])),
    };
  }

  /** The rig, if it is news, and then the output that waited for it. */
  private release(output: readonly Publication[] = []): Publication[] {
    this.held = this.held.concat(output);
    const reference = (this.reference ??= this.chooseReference());
    // Live, the wait for a reference may never end.
    if (!reference && this.parameters.live) this.held = [];
    if (!reference) return [];
    const rig = this.describe(reference);
    const others = rig.sensors.filter(({ name }) => name !== reference.name);
    // In a replay the rest is said at the end, in an order that no delay can change.
    const told = [...this.sensors.values()].filter(({ lidar }) => this.parameters.live || lidar?.surveyedEarly);
    const notices = [
      ...told.flatMap((sensor) => sensor.notes()),
      ...guessNotices(others, reference.name, this.guessSource),
    ];
    const isNews = this.announced !== (this.announced = JSON.stringify(rig));
    return [...(isNews ? [announce({ event: 'rig', ...rig })] : []), ...this.say(notices), ...this.held.splice(0)];
  }

  private say(notices: readonly Notice[]): Publication[] {
    const fresh = notices.filter(({ text }) => !this.said.has(text) && this.said.add(text));
    return fresh.map((notice) => announce({ event: 'notice', ...notice }));
  }
}
