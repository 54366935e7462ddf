import { deepEqual, equal } from 'node:assert/strict';
import { fromScanMessage, toScanMessage } from '@rigcal/messages';
import type { Observable } from 'rxjs';
import { publication, type Topic } from '../node';
import type { Transport } from '../transport';

export const numbers = (name: string, latched?: number): Topic<'std_msgs/msg/Float64'> => ({
  name,
  type: 'std_msgs/msg/Float64',
  latched,
});

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export function record<Value>(values: Observable<Value>): Value[] {
  const received: Value[] = [];
  values.subscribe((value) => received.push(value));
  return received;
}

const send = (transport: Transport, publisher: string, topic: ReturnType<typeof numbers>, values: number[]) =>
  values.forEach((data) => transport.publish(publisher, publication(topic, { data })));
const dataOf = (messages: { data: number }[]) => messages.map(({ data }) => data);

/** What nodes may rely on, whatever carries their messages. It needs no Jest, inside which ROS does not load. */
export const TRANSPORT_CONTRACT: Record<string, (transport: Transport) => Promise<void>> = {
  async "delivers each publisher's messages in order to every subscriber"(transport) {
    const topic = numbers('/a');
    const subscribers = [record(transport.subscribe(topic)), record(transport.subscribe(topic))];
    for (const index of upTo(100)) send(transport, index % 2 ? '/odd' : '/even', topic, [index]);
    await transport.flush();
    for (const received of subscribers.map(dataOf)) {
      deepEqual(
        received.filter((value) => value % 2 === 0),
        upTo(50).map((half) => 2 * half),
      );
      deepEqual(
        received.filter((value) => value % 2 === 1),
        upTo(50).map((half) => 2 * half + 1),
      );
    }
  },

  async 'keeps topics and types apart'(transport) {
    const received = record(transport.subscribe(numbers('/a')));
    send(transport, '/node', numbers('/b'), [1]);
    transport.publish('/other', publication({ name: '/a', type: 'std_msgs/msg/String' }, { data: 'text' }));
    send(transport, '/node', numbers('/a'), [2]);
    await transport.flush();
    deepEqual(dataOf(received), [2]);
  },

  async "gives a late subscriber each publisher's latched messages before newer ones, and no others"(transport) {
    const [latched, plain] = [numbers('/latched', 2), numbers('/plain')];
    send(transport, '/first', latched, [1, 2, 3]);
    send(transport, '/second', latched, [10]);
    send(transport, '/first', plain, [4]);
    await transport.flush();
    const [late, lateForPlain] = [record(transport.subscribe(latched)), record(transport.subscribe(plain))];
    send(transport, '/first', latched, [5]);
    await transport.flush();
    deepEqual(
      dataOf(late).filter((value) => value < 10),
      [2, 3, 5],
    );
    deepEqual(
      dataOf(late).filter((value) => value >= 10),
      [10],
    );
    deepEqual(lateForPlain, []);
  },

  async 'follows accepted topics that appear later from their first message'(transport) {
    const received = record(transport.subscribeAll('std_msgs/msg/Float64', (topic) => topic.endsWith('/wanted')));
    await transport.flush();
    for (const name of ['/a/wanted', '/a/other', '/b/wanted']) send(transport, '/node', numbers(name), upTo(20));
    await transport.flush();
    equal(received.length, 40);
    for (const name of ['/a/wanted', '/b/wanted']) {
      deepEqual(
        received.filter(({ topic }) => topic === name).map(({ message }) => message.data),
        upTo(20),
      );
    }
  },

  async 'never delivers during a call to publish or subscribe'(transport) {
    const topic = numbers('/loop', 1);
    const log: string[] = [];
    send(transport, '/node', topic, [0]);
    await transport.flush();
    transport.subscribe(topic).subscribe(({ data }) => {
      log.push(`enter ${data}`);
      if (data < 1) send(transport, '/node', topic, [data + 1]);
      log.push(`leave ${data}`);
    });
    log.push('subscribed');
    await transport.flush();
    deepEqual(log, ['subscribed', 'enter 0', 'leave 0', 'enter 1', 'leave 1']);
  },

  async 'gives a latched message exactly once to a subscription that it prompted'(transport) {
    const topic = numbers('/latched', 10);
    let nested: { data: number }[] | undefined;
    transport.subscribe(topic).subscribe(() => (nested ??= record(transport.subscribe(topic))));
    send(transport, '/node', topic, [1, 2, 3]);
    await transport.flush();
    deepEqual(dataOf(nested ?? []), [1, 2, 3]);
  },

  async 'stops delivering once unsubscribed'(transport) {
    const received: number[] = [];
    const subscription = transport.subscribe(numbers('/a')).subscribe(({ data }) => {
      received.push(data);
      subscription.unsubscribe();
    });
    send(transport, '/node', numbers('/a'), [1, 2]);
    await transport.flush();
    deepEqual(received, [1]);
  },

  async 'answers a call of a service, and says when nobody offers it'(transport) {
    const reply = { success: true, message: 'done' };
    transport.serve('/service', '/node').subscribe(({ respond }) => respond(reply));
    deepEqual({ ...(await transport.call('/service')) }, reply);
    equal((await transport.call('/other')).success, false);
  },

  async 'delivers a cloud once'(transport) {
    const cloud = toScanMessage({ stamp: 1n, points: Float32Array.of(1, 2, 3, 0), beams: Uint16Array.of(4) }, 'lidar');
    const topic = { name: '/cloud', type: 'sensor_msgs/msg/PointCloud2' } as const;
    const received = record(transport.subscribe(topic));
    transport.publish('/node', publication(topic, cloud));
    await transport.flush();
    deepEqual(
      received.map((each) => [...fromScanMessage(each).points]),
      [[1, 2, 3, 0]],
    );
  },
};
