import { setImmediate, setTimeout } from 'node:timers/promises';
import { encodeCdr, isCloudType, type MessageTypes, type TypeName } from '@rigcal/messages';
import { map, merge, Observable } from 'rxjs';
import { SIM_TIME } from '../config/configure';
import type { NodeInstance } from '../graph';
import { InProcessTransport } from '../in-process';
import { fullName } from '../names';
import type { Delivery, Publication, Reply, ServiceCall, Topic } from '../node';
import { NO_SERVICE, type Host, type Transport } from '../transport';
import { Discovery } from './discovery';
import { offerParameters } from './parameters';
import { backlogOf, profile } from './qos';
import { loadRcl, type RclNode, type RclPublisher } from './rclnodejs';
import { RosNodes } from './ros-nodes';

const TRIGGER = 'std_srvs/srv/Trigger';
const POLL_MS = 20;
const DISCOVERY_MS = 250;
const SERVICE_WAIT_MS = 5000;
/** A subscriber that has died acknowledges nothing. */
const FLUSH_MS = 2000;

/**
 * Carries messages over ROS 2. Clouds published in this process reach its own nodes by reference.
 *
 * DDS takes a moment to match a new topic, so every publisher keeps a backlog, which `subscribeAll` asks for.
 */
export class RosTransport implements Transport, Disposable {
  readonly #local = new InProcessTransport();
  readonly #localTopics = new Set<string>();
  readonly #publishers = new Map<string, { readonly publisher: RclPublisher; sent: number }>();
  readonly #discoveries = new Map<Discovery, RclNode>();
  readonly #timers = [
    setInterval(() => this.nodes.drain(), POLL_MS),
    setInterval(() => this.#discover(), DISCOVERY_MS),
  ];

  private constructor(
    private readonly nodes: RosNodes,
    private readonly shutDown: () => void,
  ) {}

  /** `rosArguments` go to ROS as they are: those for logging and security. */
  static async open(rosArguments: readonly string[] = []): Promise<RosTransport> {
    const rcl = await loadRcl();
    const context = new rcl.Context();
    await rcl.init(context, ['--ros-args', ...rosArguments]);
    return new RosTransport(new RosNodes(rcl, context), () => rcl.shutdown(context));
  }

  host(node: NodeInstance): Host {
    const { rcl } = this.nodes;
    const simTime = new rcl.Parameter(SIM_TIME, rcl.ParameterType.PARAMETER_BOOL, node.simTime ?? false);
    const on = this.nodes.get(fullName(node), [simTime]);
    return { changes: offerParameters(rcl, on, node), now: () => on.now().nanoseconds };
  }

  publish(from: string, publication: Publication): void {
    const { name, type, latched } = publication.topic;
    const qos = { depth: latched ?? backlogOf(type), reliable: true, durable: true };
    const key = `${from} ${name}`;
    const outlet = this.#publishers.get(key) ?? {
      publisher: this.nodes.get(from).createPublisher(type, name, { qos: profile(this.nodes.rcl, qos) }),
      sent: 0,
    };
    this.#publishers.set(key, outlet);
    const isCloud = isCloudType(type);
    // Once there was time to find it, a cloud that no other process reads is not even encoded.
    if (!isCloud || latched || outlet.sent++ < qos.depth || outlet.publisher.subscriptionCount > 0) {
      const { buffer, byteOffset, byteLength } = encodeCdr(type, publication.message);
      outlet.publisher.publish(Buffer.from(buffer, byteOffset, byteLength));
    }
    if (!isCloud) return;
    this.#localTopics.add(name);
    this.#local.publish(from, publication);
  }

  subscribe<Type extends TypeName>(topic: Topic<Type>, reader?: string): Observable<MessageTypes[Type]> {
    if (isCloudType(topic.type)) {
      return this.subscribeAll(topic.type, (name) => name === topic.name, reader).pipe(map(({ message }) => message));
    }
    // Best effort matches every publisher, which matters on a topic that all of ROS shares.
    const isShared = topic.type === 'diagnostic_msgs/msg/DiagnosticArray';
    const qos = { depth: backlogOf(isShared ? 'std_msgs/msg/String' : topic.type), reliable: !isShared };
    return new Observable((subscriber) =>
      this.nodes.listen(this.nodes.get(reader), topic, { ...qos, durable: Boolean(topic.latched) }, (message) =>
        subscriber.next(message),
      ),
    );
  }

  subscribeAll<Type extends TypeName>(
    type: Type,
    accepts: (topic: string) => boolean,
    reader?: string,
  ): Observable<Delivery<Type>> {
    const remote = new Observable<Delivery<Type>>((subscriber) => {
      const node = this.nodes.get(reader);
      const discovery = new Discovery(
        type,
        (name) => !this.#localTopics.has(name) && accepts(name),
        (name, qos) =>
          this.nodes.listen(node, { name, type }, qos, (message) => subscriber.next({ topic: name, message })),
      );
      this.#discoveries.set(discovery, node);
      return () => {
        this.#discoveries.delete(discovery);
        discovery.unsubscribe();
      };
    });
    return merge(this.#local.subscribeAll(type, accepts), remote);
  }

  serve(name: string, server: string): Observable<ServiceCall> {
    return new Observable((subscriber) => {
      const node = this.nodes.get(server);
      const ask = () => new Promise<Reply>((respond) => void setImmediate().then(() => subscriber.next({ respond })));
      const service = node.createService(TRIGGER, name, ask);
      return () => node.destroyService(service);
    });
  }

  async call(name: string): Promise<Reply> {
    const node = this.nodes.get();
    const client = node.createClient(TRIGGER, name);
    try {
      if (!(await client.waitForService(SERVICE_WAIT_MS))) return NO_SERVICE;
      return await new Promise((resolve) => client.sendRequest({}, resolve));
    } finally {
      node.destroyClient(client);
    }
  }

  async ready(): Promise<void> {
    await this.#local.flush();
    await setImmediate();
  }

  async flush(): Promise<void> {
    const deadline = performance.now() + FLUSH_MS;
    const isAcknowledged = () => [...this.#publishers.values()].every(({ publisher }) => publisher.waitForAllAcked(0n));
    do {
      await this.#local.flush();
      this.#discover();
      await setTimeout(POLL_MS);
    } while ((this.nodes.drain() > 0 || !isAcknowledged()) && performance.now() < deadline);
  }

  [Symbol.dispose](): void {
    this.#timers.forEach(clearInterval);
    this.shutDown();
  }

  #discover(): void {
    let graph;
    for (const [discovery, node] of this.#discoveries) discovery.update(node, (graph ??= node.getTopicNamesAndTypes()));
  }
}
