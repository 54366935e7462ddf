import { topicToken } from '@rigcal/protocol';
import { bareFrame, guessFor, sourcesOf, type Deployed, type Guess, type Result } from '@rigcal/report';

/** What a tree of frames says of each sensor of a result, by any name that the sensor goes by. */
export function deployedIn(tree: Guess, result: Result): (frame: string) => Deployed | undefined {
  const names = new Map(
    sourcesOf(result).map(({ frame, topic = frame, tfFrame }) => [
      frame,
      [frame, bareFrame(topic), topicToken(topic), tfFrame],
    ]),
  );
  const reference = names.get(result.reference_frame) ?? [];
  return (frame) => {
    const sensor = names.get(frame) ?? [];
    const stated = guessFor(tree, reference, sensor);
    if (!stated) return undefined;
    // A result that was made with another reference gives that one's offset in this one's entry.
    const isTimed = (name: string) => tree.get(name)?.time_offset !== undefined;
    const statesTime = sensor.some(isTimed) || (reference.some(isTimed) && !sensor.some((name) => tree.has(name)));
    return { T_reference_sensor: stated.T_reference_sensor, ...(statesTime && { time_offset: stated.time_offset }) };
  };
}
