import { defineNode, type NodeContext, type Publication } from '@rigcal/graph';
import { InputError, isCloudType } from '@rigcal/messages';
import { announce } from '@rigcal/protocol';
import { hashFiles, openRecording } from '@rigcal/recording';
import { defer, finalize } from 'rxjs';
import { z } from 'zod';
import { explainNoLidar } from './no-lidar';
import { Playback } from './playback';
import { ReplayClock } from './replay-clock';
import { selectionSchema } from './selection';

const parameters = selectionSchema.extend({
  bag: z.string().describe('A bag, one of its files, a folder of cloud files or a KITTI drive'),
  rate: z
    .number()
    .positive()
    .optional()
    .describe('Times real time, with /clock; if absent, as fast as the nodes take it'),
});

/** Few enough that they leave room for the other events among those that are latched. */
const PROGRESS_STEPS = 40;

const progress = (fraction: number) => announce({ event: 'progress', task: 'reading', fraction });

async function* play(
  context: NodeContext<z.output<typeof parameters>>,
  stopped: AbortSignal,
): AsyncGenerator<Publication> {
  const { bag: path, rate, ...settings } = context.parameters;
  const recording = await openRecording(path, stopped);
  try {
    const playback = new Playback(recording, settings, path);
    const hashes = hashFiles(recording.files, stopped);
    // It is awaited only if the bag is played to its end.
    hashes.catch(() => undefined);
    const topics = await playback.survey();
    if (!topics.some(({ type }) => isCloudType(type))) {
      throw new InputError([`${path}: ${explainNoLidar(recording.topics)}`, ...recording.warnings].join('. '));
    }
    yield announce({ event: 'bag_opened', path, topics });

    const counts = Object.fromEntries(topics.map(({ name }) => [name, 0]));

    const clock = rate === undefined ? undefined : new ReplayClock(rate);
    let step = 0;
    for await (const { topic, message, received, fraction } of playback.messages()) {
      if (clock && !topic.latched) yield* await clock.reach(received);
      await context.ready();
      counts[topic.name]++;
      yield { topic, message };
      const reached = Math.floor(PROGRESS_STEPS * fraction);
      if (reached > step) yield progress((step = reached) / PROGRESS_STEPS);
    }
    for (const text of playback.warnings()) yield announce({ event: 'notice', level: 'warning', text });
    yield progress(1);
    yield announce({ event: 'bag_played', counts });
    yield announce({ event: 'bag_ended', counts, inputs: await hashes, settings });
  } finally {
    await recording.close();
  }
}

export const bagPlayer = defineNode({
  executable: 'bag_player',
  parameters,
  run(context) {
    const stop = new AbortController();
    return defer(() => play(context, stop.signal)).pipe(finalize(() => stop.abort()));
  },
});
