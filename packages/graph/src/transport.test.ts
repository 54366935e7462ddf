import { describe, expect, it } from '@jest/globals';
import { InProcessTransport } from './in-process';
import { publication } from './node';
import { throughCdr } from './testing/cdr-transport';
import { withDelays } from './testing/delayed-transport';
import { numbers, record, TRANSPORT_CONTRACT, upTo } from './testing/transport-contract';

const transportContract = (create) =>
  it.each(Object.keys(TRANSPORT_CONTRACT))('%s', (name) => TRANSPORT_CONTRACT[name](create()));

async function passesByReference(transport) {
  const message = { data: 1 };
  const received = record(transport.subscribe(numbers('/a')));
  transport.publish('/node', publication(numbers('/a'), message));
  await transport.flush();
  expect(received).toEqual([message]);
  return received[0] === message;
}

describe('in process', () => {
  transportContract(() => new InProcessTransport());

  it('passes messages by reference', async () => {
    expect(await passesByReference(new InProcessTransport())).toBe(true);
  });
});

describe('through CDR', () => {
  transportContract(() => throughCdr(new InProcessTransport()));

  it('passes copies', async () => {
    expect(await passesByReference(throughCdr(new InProcessTransport()))).toBe(false);
  });
});

describe.each([1, 2])('with delays of seed %d', (seed) => {
  transportContract(() => withDelays(new InProcessTransport(), seed));

  it('lets topics overtake one another', async () => {
    const transport = withDelays(new InProcessTransport(), seed);
    const received = record(transport.subscribeAll('std_msgs/msg/Float64', () => true));
    for (const data of upTo(100)) transport.publish('/node', publication(numbers(`/t${data % 4}`), { data }));
    await transport.flush();
    expect(received).toHaveLength(100);
    expect(received.map(({ message }) => message.data)).not.toEqual(upTo(100));
  });
});
