import { expect, it } from '@jest/globals';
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

/** What nodes may rely on, whatever carries their messages. */
export function transportContract(create: () => Transport): void {
  const send = (transport: Transport, publisher: string, topic: ReturnType<typeof numbers>, values: number[]) =>
    values.forEach((data) => transport.publish(publisher, publication(topic, { data })));
  const dataOf = (messages: { data: number }[]) => messages.map(({ data }) => data);

  it("delivers each publisher's messages in order to every subscriber", async () => {
    const transport = create();
    const topic = numbers('/a');
    const subscribers = [record(transport.subscribe(topic)), record(transport.subscribe(topic))];
    for (const index of upTo(100)) send(transport, index % 2 ? '/odd' : '/even', topic, [index]);
    await transport.flush();
    for (const received of subscribers.map(dataOf)) {
      expect(received.filter((value) => value % 2 === 0)).toEqual(upTo(50).map((half) => 2 * half));
      expect(received.filter((value) => value % 2 === 1)).toEqual(upTo(50).map((half) => 2 * half + 1));
    }
  });

  it('keeps topics and types apart', async () => {
    const transport = create();
    const received = record(transport.subscribe(numbers('/a')));
    send(transport, '/node', numbers('/b'), [1]);
    transport.publish('/other', publication({ name: '/a', type: 'std_msgs/msg/String' }, { data: 'text' }));
    send(transport, '/node', numbers('/a'), [2]);
    await transport.flush();
    expect(dataOf(received)).toEqual([2]);
  });

  it("gives a late subscriber each publisher's latched messages before newer ones, and no others", async () => {
    const transport = create();
    const [latched, plain] = [numbers('/latched', 2), numbers('/plain')];
    send(transport, '/first', latched, [1, 2, 3]);
    send(transport, '/second', latched, [10]);
    send(transport, '/first', plain, [4]);
    await transport.flush();
    const [late, lateForPlain] = [record(transport.subscribe(latched)), record(transport.subscribe(plain))];
    send(transport, '/first', latched, [5]);
    await transport.flush();
    expect(dataOf(late).filter((value) => value < 10)).toEqual([2, 3, 5]);
    expect(dataOf(late).filter((value) => value >= 10)).toEqual([10]);
    expect(lateForPlain).toEqual([]);
  });

  it('follows accepted topics that appear later from their first message', async () => {
    const transport = create();
    const received = record(transport.subscribeAll('std_msgs/msg/Float64', (topic) => topic.endsWith('/wanted')));
    await transport.flush();
    for (const name of ['/a/wanted', '/a/other', '/b/wanted']) send(transport, '/node', numbers(name), upTo(20));
    await transport.flush();
    expect(received).toHaveLength(40);
    for (const name of ['/a/wanted', '/b/wanted']) {
      expect(received.filter(({ topic }) => topic === name).map(({ message }) => message.data)).toEqual(upTo(20));
    }
  });

  it('never delivers during a call to publish or subscribe', async () => {
    const transport = create();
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
    expect(log).toEqual(['subscribed', 'enter 0', 'leave 0', 'enter 1', 'leave 1']);
  });

  it('gives a latched message exactly once to a subscription that it prompted', async () => {
    const transport = create();
    const topic = numbers('/latched', 10);
    let nested: { data: number }[] | undefined;
    transport.subscribe(topic).subscribe(() => (nested ??= record(transport.subscribe(topic))));
    send(transport, '/node', topic, [1, 2, 3]);
    await transport.flush();
    expect(dataOf(nested ?? [])).toEqual([1, 2, 3]);
  });

  it('stops delivering once unsubscribed', async () => {
    const transport = create();
    const received: number[] = [];
    const subscription = transport.subscribe(numbers('/a')).subscribe(({ data }) => {
      received.push(data);
      subscription.unsubscribe();
    });
    send(transport, '/node', numbers('/a'), [1, 2]);
    await transport.flush();
    expect(received).toEqual([1]);
  });
}
