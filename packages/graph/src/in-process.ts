import type { MessageTypes, TypeName } from '@rigcal/messages';
import { map, Observable } from 'rxjs';
import type { Delivery, Publication, Reply, ServiceCall, Topic } from './node';
import { NO_SERVICE, type Transport } from './transport';

type Listener = (publication: Publication) => void;

/**
 * Passes messages by reference, in the order published. They are delivered from a microtask, one at a time, so no
 * node is entered while it is publishing, and all that subscribe in one tick hear everything published in it.
 */
export class InProcessTransport implements Transport {
  readonly #listeners = new Set<Listener>();
  readonly #latched = new Map<string, Publication[]>();
  readonly #servers = new Map<string, (call: ServiceCall) => void>();
  #replays: (() => void)[] = [];
  #queue: { publisher: string; publication: Publication }[] = [];
  #draining?: Promise<void>;

  publish(publisher: string, publication: Publication): void {
    this.#queue.push({ publisher, publication });
    this.#drainSoon();
  }

  subscribe<Type extends TypeName>({ name, type }: Topic<Type>): Observable<MessageTypes[Type]> {
    return this.subscribeAll(type, (topic) => topic === name).pipe(map(({ message }) => message));
  }

  subscribeAll<Type extends TypeName>(type: Type, accepts: (topic: string) => boolean): Observable<Delivery<Type>> {
    return new Observable((subscriber) => {
      const listener: Listener = ({ topic, message }) => {
        try {
          if (topic.type !== type || !accepts(topic.name)) return;
          subscriber.next({ topic: topic.name, message: message as MessageTypes[Type] });
        } catch (error) {
          subscriber.error(error);
        }
      };
      const history = [...this.#latched.values()].flat();
      this.#replays.push(() => history.forEach(listener));
      this.#listeners.add(listener);
      this.#drainSoon();
      return () => this.#listeners.delete(listener);
    });
  }

  serve(name: string): Observable<ServiceCall> {
    return new Observable((subscriber) => {
      this.#servers.set(name, (call) => subscriber.next(call));
      return () => this.#servers.delete(name);
    });
  }

  async call(name: string): Promise<Reply> {
    await this.flush();
    const server = this.#servers.get(name);
    return server ? new Promise((respond) => server({ respond })) : NO_SERVICE;
  }

  ready(): Promise<void> {
    return this.flush();
  }

  async flush(): Promise<void> {
    while (this.#draining) await this.#draining;
  }

  #drainSoon(): void {
    this.#draining ??= Promise.resolve().then(() => {
      this.#replayHistory();
      // The queue grows while it is walked, as listeners publish in turn.
      for (const { publisher, publication } of this.#queue) {
        this.#latch(publisher, publication);
        for (const listener of [...this.#listeners]) listener(publication);
        this.#replayHistory();
      }
      this.#queue = [];
      this.#draining = undefined;
    });
  }

  #replayHistory(): void {
    for (const replay of this.#replays) replay();
    this.#replays = [];
  }

  #latch(publisher: string, publication: Publication): void {
    const { name, latched } = publication.topic;
    if (!latched) return;
    const key = `${publisher} ${name}`;
    this.#latched.set(key, [...(this.#latched.get(key) ?? []), publication].slice(-latched));
  }
}
