import { causeOf, decodeCdr, type MessageTypes, type TypeName } from '@rigcal/messages';
import { Subscription } from 'rxjs';
import { profile, type Qos } from './qos';
import type { Rcl, RclNode, RclParameter } from './rclnodejs';

/** A source that never pauses must not keep the event loop to itself. */
const MOST_ROUNDS = 2000;

/** This process's ROS nodes, by full name. */
export class RosNodes {
  readonly #nodes = new Map<string, RclNode>();
  readonly #warned = new Set<string>();
  /** Taken while ROS was being read, and handed on afterwards, since a listener may subscribe or unsubscribe. */
  #taken: (() => void)[] = [];

  constructor(
    readonly rcl: Rcl,
    private readonly context: object,
  ) {}

  /** Without a name, a hidden node for whoever only looks on. */
  get(fullName = `/_rigcal_${process.pid}`, parameterOverrides: RclParameter[] = []): RclNode {
    const slash = fullName.lastIndexOf('/');
    const [name, namespace] = [fullName.slice(slash + 1), fullName.slice(0, slash)];
    // Nothing is logged through ROS, and on Humble rclnodejs would warn of its own second rosout publisher.
    const options = { parameterOverrides, enableRosout: false };
    const node = this.#nodes.get(fullName) ?? new this.rcl.Node(name, namespace, this.context, options);
    this.#nodes.set(fullName, node);
    return node;
  }

  /** Messages come as CDR: rclnodejs's own decoding is slow on clouds, and gives other types than a bag's. */
  listen<Type extends TypeName>(
    node: RclNode,
    { name, type }: { readonly name: string; readonly type: Type },
    qos: Qos,
    listener: (message: MessageTypes[Type]) => void,
  ): Subscription {
    const open = new Subscription();
    const deliver = (cdr: Buffer) => {
      const message = this.#attempt(`a message on ${name} cannot be read`, () => decodeCdr(type, cdr));
      if (message && !open.closed) listener(message);
    };
    const options = { qos: profile(this.rcl, qos), isRaw: true } as const;
    const subscription = this.#attempt(`cannot subscribe to ${name}; is the package of ${type} sourced?`, () =>
      node.createSubscription(type, name, options, (cdr) => void this.#taken.push(() => deliver(cdr))),
    );
    if (subscription) open.add(() => node.destroySubscription(subscription));
    return open;
  }

  /**
   * Takes all that has arrived, and says how much that was. rclnodejs's `spin` would take one message a turn, and so
   * leave a backlog in DDS, where it is dropped uncounted.
   */
  drain(): number {
    for (const node of this.#nodes.values()) {
      for (let round = 0, before = -1; this.#taken.length > before && round < MOST_ROUNDS; round++) {
        before = this.#taken.length;
        node.spinOnce(0);
      }
    }
    const taken = this.#taken;
    this.#taken = [];
    for (const deliver of taken) deliver();
    return taken.length;
  }

  #attempt<Value>(fault: string, work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      if (!this.#warned.has(fault)) console.error(`warning: ${fault} (${causeOf(error)})`);
      this.#warned.add(fault);
      return undefined;
    }
  }
}
