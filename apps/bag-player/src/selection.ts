import { hint } from '@rigcal/user-yaml';
import { addSeconds, InputError, secondsBetween } from '@rigcal/messages';
import { absolutePattern, matchesPattern, patternsSchema } from '@rigcal/protocol';
import type { RecordedTopic, Recording } from '@rigcal/recording';
import { z } from 'zod';

export const selectionSchema = z.strictObject({
  start: z.number().nonnegative().default(0).describe('Seconds to skip at the start of the recording'),
  duration: z.number().positive().optional().describe('Seconds to play; all that remains if absent'),
  include: patternsSchema.describe('The only sensor topics to play. * stands for any text'),
  exclude: patternsSchema.describe('Topics to leave out. * stands for any text'),
});
export type Choice = z.output<typeof selectionSchema>;

export const TF_STATIC = '/tf_static';

/** What an earlier live run published may have been recorded beside the drivers' topics. */
const isOwn = (topic: string): boolean => topic.startsWith('/rigcal/');

function matcher(patterns: readonly string[], recording: Recording, path: string): (topic: string) => boolean {
  const names = recording.topics.map(({ name }) => name);
  const matched = patterns.flatMap((pattern) => {
    const found = names.filter((name) => matchesPattern(pattern, name));
    if (found.length === 0)
      throw new InputError(`${path}: no topic matches ${pattern}; ${hint(absolutePattern(pattern), names)}`);
    return found;
  });
  return (topic) => matched.includes(topic);
}

/** /tf_static is no sensor, so it stays unless it is excluded. */
export function selectTopics(recording: Recording, { include, exclude }: Choice, path: string): RecordedTopic[] {
  const [included, excluded] = [include, exclude].map((each) => matcher(each, recording, path));
  const wanted = (name: string) => include.length === 0 || included(name) || name === TF_STATIC;
  return recording.topics.filter(({ name, count }) => count > 0 && wanted(name) && !excluded(name) && !isOwn(name));
}

export function selectTimes(recording: Recording, { start, duration }: Choice, path: string) {
  const length = secondsBetween(recording.start, recording.end);
  if (start > length) throw new InputError(`${path}: lasts ${length.toFixed(1)} s, so there is nothing at ${start} s`);
  const from = addSeconds(recording.start, start);
  return {
    from,
    to: duration === undefined || start + duration >= length ? recording.end : addSeconds(from, duration),
  };
}
