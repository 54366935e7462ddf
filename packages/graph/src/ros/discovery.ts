import type { TypeName } from '@rigcal/messages';
import { Subscription, type Unsubscribable } from 'rxjs';
import { matching, type Qos } from './qos';
import type { RclNode } from './rclnodejs';

/** Keeps one subscription for each accepted topic of a type, with a QoS that its publishers all offer. */
export class Discovery implements Unsubscribable {
  readonly #open = new Map<string, { readonly qos: string; readonly subscription: Unsubscribable }>();

  constructor(
    private readonly type: TypeName,
    private readonly accepts: (topic: string) => boolean,
    private readonly subscribe: (topic: string, qos: Qos) => Unsubscribable,
  ) {}

  update(node: RclNode, graph: ReturnType<RclNode['getTopicNamesAndTypes']>): void {
    for (const { name } of graph.filter(({ types }) => types.includes(this.type))) {
      const publishers = node.getPublishersInfoByTopic(name).filter(({ topic_type }) => topic_type === this.type);
      if (publishers.length === 0) continue;
      const qos = this.accepts(name) ? matching(this.type, publishers) : undefined;
      const [open, wanted] = [this.#open.get(name), JSON.stringify(qos ?? null)];
      if (open?.qos === wanted) continue;
      open?.subscription.unsubscribe();
      this.#open.set(name, { qos: wanted, subscription: qos ? this.subscribe(name, qos) : Subscription.EMPTY });
    }
  }

  unsubscribe(): void {
    for (const { subscription } of this.#open.values()) subscription.unsubscribe();
    this.#open.clear();
  }
}
