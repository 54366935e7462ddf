import { topicToken } from '@rigcal/protocol';
import { bareFrame } from '@rigcal/report';

export interface Source {
  readonly topic: string;
  readonly kind: 'lidar' | 'imu';
  readonly frame: string;
  /** How many of its messages the rig's description waits for. */
  readonly opening: number;
}

export type NamedSource = Source & { readonly name: string };

/** Each by its frame, unless it has none or shares it: then by its topic. No two get the same topic token. */
export function nameSources(sources: readonly Source[], earlier: readonly NamedSource[]): NamedSource[] {
  const frames = [...earlier, ...sources].map(({ frame }) => topicToken(frame));
  const taken = new Set(earlier.map(({ name }) => topicToken(name)));
  const ownsFrame = ({ frame }: Source) =>
    bareFrame(frame) !== '' &&
    !taken.has(topicToken(frame)) &&
    frames.filter((token) => token === topicToken(frame)).length === 1;
  const byFrame = new Set(sources.filter(ownsFrame));
  for (const { frame } of byFrame) taken.add(topicToken(frame));

  const inOrder = sources.toSorted((a, b) => (a.topic < b.topic ? -1 : 1));
  return inOrder.map((source) => {
    if (byFrame.has(source)) return { ...source, name: bareFrame(source.frame) };
    let name = topicToken(source.topic);
    for (let k = 2; taken.has(name); k++) name = `${topicToken(source.topic)}_${k}`;
    taken.add(name);
    return { ...source, name };
  });
}
