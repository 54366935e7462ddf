import { open, rename } from 'node:fs/promises';
import { encodeCdr, messageDefinition, type MessageTypes, type TypeName } from '@rigcal/messages';

export interface McapFileWriter {
  /** Messages reach the file in the order of the calls. Await each to keep memory bounded. */
  write<Type extends TypeName>(
    topic: string,
    type: Type,
    message: MessageTypes[Type],
    receivedNs: bigint,
  ): Promise<void>;
  /** The file appears under its name only now. */
  close(): Promise<void>;
}

/** What rosbag2 records for a transient-local publisher, so that `ros2 bag play` latches the topic too. */
const LATCHED_QOS = JSON.stringify([
  {
    ...{ history: 1, depth: 1, reliability: 1, durability: 1, liveliness: 1, avoid_ros_namespace_conventions: false },
    ...Object.fromEntries(
      ['deadline', 'lifespan', 'liveliness_lease_duration'].map((key) => [key, { sec: 0, nsec: 0 }]),
    ),
  },
]);

export async function createMcapWriter(path: string): Promise<McapFileWriter> {
  const [{ McapWriter }, { FileHandleWritable }] = await Promise.all([import('@mcap/core'), import('@mcap/nodejs')]);
  const partial = `${path}.${process.pid}.partial`;
  const file = await open(partial, 'w');
  const writer = new McapWriter({ writable: new FileHandleWritable(file), chunkSize: 4 << 20 });
  const channels = new Map<string, number>();
  let written = writer.start({ profile: 'ros2', library: 'rigcal' });

  async function addChannel(topic: string, type: TypeName): Promise<number> {
    const data = new TextEncoder().encode(messageDefinition(type));
    const schemaId = await writer.registerSchema({ name: type, encoding: 'ros2msg', data });
    const metadata = new Map([['offered_qos_profiles', topic === '/tf_static' ? LATCHED_QOS : '']]);
    const id = await writer.registerChannel({ topic, schemaId, messageEncoding: 'cdr', metadata });
    channels.set(topic, id);
    return id;
  }

  return {
    write(topic, type, message, receivedNs) {
      const data = encodeCdr(type, message);
      return (written = written.then(async () => {
        const channelId = channels.get(topic) ?? (await addChannel(topic, type));
        await writer.addMessage({ channelId, sequence: 0, logTime: receivedNs, publishTime: receivedNs, data });
      }));
    },
    async close() {
      await written.then(() => writer.end()).finally(() => file.close());
      await rename(partial, path);
    },
  };
}
