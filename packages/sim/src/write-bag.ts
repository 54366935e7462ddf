import { createMcapWriter } from '@rigcal/recording';
import { simulate } from './simulate';
import type { RigSpec } from './spec';
import type { Truth } from './truth';

/** Writes the recording as an MCAP file, holding one message in memory at a time. */
export async function writeBag(spec: RigSpec, path: string): Promise<Truth> {
  const { truth, messages } = simulate(spec);
  const writer = await createMcapWriter(path);
  for (const { topic, type, message, receivedNs } of messages()) await writer.write(topic, type, message, receivedNs);
  await writer.close();
  return truth;
}
