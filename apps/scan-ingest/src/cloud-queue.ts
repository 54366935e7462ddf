import type { Publication } from '@rigcal/graph';
import { asPointCloud, borrow, type CloudMessage } from '@rigcal/messages';
import { isShared, threaded } from '@rigcal/threads';
import type { Ingestion } from './ingestion';
import { decodeCloud, type Decoded } from './lidar/decode-cloud';

/** Enough to keep every thread at work. */
const CLOUDS_AHEAD = 8;

const decodeOnThread = threaded('decode-cloud', decodeCloud);

/**
 * Decodes a recording's clouds on worker threads. Ingestion takes each one a fixed number of clouds later, so what it
 * publishes does not depend on which thread is first.
 */
export class CloudQueue {
  private readonly waiting: { readonly topic: string; readonly decoded: Promise<Decoded> }[] = [];

  async take(ingestion: Ingestion, topic: string, message: CloudMessage): Promise<Publication[]> {
    const recipe = ingestion.sensors.get(topic)?.lidar?.recipe;
    if (!recipe) return ingestion.take(topic, message);
    const loan = borrow(message);
    const job = { ...recipe, cloud: asPointCloud(loan.cloud) };
    const decoded = (isShared(job.cloud.data) ? decodeOnThread(job) : Promise.resolve(decodeCloud(job))).finally(
      loan.giveBack,
    );
    // A failure is reported when its turn comes.
    decoded.catch(() => undefined);
    this.waiting.push({ topic, decoded });
    return this.handOver(ingestion, CLOUDS_AHEAD);
  }

  /** Gives ingestion all but the newest `kept`. */
  async handOver(ingestion: Ingestion, kept: number): Promise<Publication[]> {
    const output = [];
    for (const { topic, decoded } of this.waiting.splice(0, this.waiting.length - kept)) {
      output.push(...ingestion.takeDecoded(topic, await decoded));
    }
    return output;
  }
}
