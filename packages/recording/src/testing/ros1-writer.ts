import { writeFileSync } from 'node:fs';
import rosmsg from '@foxglove/rosmsg-serialization';
import { fromNanoseconds } from '@rigcal/messages';
import { compressor, type Compression } from './compressors';
import type { Message } from './containers';
import { parse } from '@foxglove/rosmsg';
import common from '@foxglove/rosmsg-msgs-common';

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const time = (stamp: bigint) => Buffer.concat(Object.values(fromNanoseconds(stamp)).map(u32));
const sized = (bytes: Uint8Array) => Buffer.concat([u32(bytes.length), bytes]);
const fields = (values: object) =>
  Buffer.concat(
    Object.entries(values).map(([name, value]) => sized(Buffer.concat([Buffer.from(`${name}=`), Buffer.from(value)]))),
  );
const record = (op: number, header: object, data: Uint8Array) =>
  Buffer.concat([sized(fields({ op: [op], ...header })), sized(data)]);

const LIVOX_HEAD = 'std_msgs/Header header\nuint64 timebase\nuint32 point_num\nuint8 lidar_id\nuint8[3] rsvd';
const ros1Name = (type: string) => type.replace('/msg/', '/').replace('driver2', 'driver');

function withRos1Header(message) {
  if (message.transforms) return { transforms: message.transforms.map(withRos1Header) };
  const { stamp, frame_id } = message.header ?? {};
  return stamp ? { ...message, header: { seq: 7, stamp: { sec: stamp.sec, nsec: stamp.nanosec }, frame_id } } : message;
}

const writers = new Map();

function encode({ type, message }: Message): Uint8Array {
  const isLivox = 'point_num' in message;
  if (!writers.has(type)) {
    const { definitions } = isLivox ? parse(LIVOX_HEAD, { skipTypeFixup: true })[0] : common.ros1[ros1Name(type)];
    const used = Object.values(common.ros1).filter(({ name }) => /^(std|geometry|sensor)_msgs/.test(name));
    writers.set(type, new rosmsg.MessageWriter([{ definitions }, ...used]));
  }
  const head = writers.get(type).writeMessage({ rsvd: [0, 0, 0], ...withRos1Header(message) });
  if (!isLivox) return head;
  const points = Buffer.alloc(19 * message.point_num);
  for (let k = 0; k < points.length; k++)
    points[k] = message.points[Math.floor(k / 19) * message.point_step + (k % 19)];
  return Buffer.concat([head, u32(message.point_num), points]);
}

/** A bag of version 2.0, with `perChunk` messages in each chunk. Left `open`, its last chunk and index are unfinished. */
export async function writeRos1(
  path: string,
  messages: Message[],
  compression: Compression,
  perChunk: number,
  open = false,
) {
  const compress = await compressor(compression);
  const topics = [...new Set(messages.map(({ topic }) => topic))];
  const connections = topics.map((topic, id) => {
    const type = ros1Name(messages.find((message) => message.topic === topic)?.type ?? '');
    return record(7, { conn: u32(id), topic }, fields({ topic, type, md5sum: '*', message_definition: '' }));
  });
  const bagHeader = (indexAt: number, chunks: number) =>
    Buffer.concat([
      Buffer.from('#ROSBAG V2.0\n'),
      record(
        3,
        { index_pos: u64(indexAt), conn_count: u32(topics.length), chunk_count: u32(chunks) },
        Buffer.alloc(4027, ' '),
      ),
    ]);
  const [chunks, infos]: Buffer[][] = [[], []];
  let position = bagHeader(0, 0).length;
  for (let first = 0; first < messages.length; first += perChunk) {
    const inChunk = messages.slice(first, first + perChunk);
    const records = inChunk.map((each) =>
      record(2, { conn: u32(topics.indexOf(each.topic)), time: time(each.receivedNs) }, encode(each)),
    );
    const body = Buffer.concat([...(first === 0 ? connections : []), ...records]);
    const chunk =
      open && first + perChunk >= messages.length
        ? Buffer.concat([record(5, { compression, size: u32(0) }, Buffer.alloc(0)), compress(body)])
        : record(5, { compression, size: u32(body.length) }, compress(body));
    const times = inChunk.map(({ receivedNs }) => receivedNs).sort((a, b) => Number(a - b));
    const counts = topics
      .map((topic, id) => [id, inChunk.filter((each) => each.topic === topic).length])
      .filter(([, count]) => count);
    const span = { start_time: time(times[0]), end_time: time(times[times.length - 1]) };
    infos.push(
      record(
        6,
        { ver: u32(1), chunk_pos: u64(position), ...span, count: u32(counts.length) },
        Buffer.concat(counts.flat().map(u32)),
      ),
    );
    chunks.push(chunk);
    position += chunk.length;
  }
  writeFileSync(
    path,
    Buffer.concat(
      open ? [bagHeader(0, 0), ...chunks] : [bagHeader(position, chunks.length), ...chunks, ...connections, ...infos],
    ),
  );
}
