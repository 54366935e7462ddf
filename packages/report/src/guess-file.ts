import { InputError, reading, readText } from '@rigcal/messages';
import { isMapping, parseYaml, validate, type YamlFile } from '@rigcal/user-yaml';
import { z } from 'zod';
import { asRotation, bareFrame, refuseLoops, type Guess, type GuessLink } from './guess';
import { guessFromUrdf } from './guess-urdf';
import { guessFromYaml } from './guess-yaml';
import { poseSchema } from './sensor-schema';

const mount = z.object({ T_reference_sensor: poseSchema, time_offset: z.number().optional() });

/** Only what a guess needs of a result, so that one trimmed by hand serves too. */
const mountsSchema = z.object({
  reference_frame: z.string(),
  sensors: z.array(mount.extend({ frame: z.string(), verdict: z.string().optional(), guess: mount.optional() })),
});

function guessFromResult({ content, locate }: YamlFile): Guess {
  const { reference_frame, sensors } = validate(mountsSchema, content, locate);
  const links = new Map<string, GuessLink>();
  for (const sensor of sensors) {
    // An inconclusive sensor's pose is no measurement; it knows no more than the guess it was given.
    const known = sensor.verdict === 'inconclusive' ? sensor.guess : sensor;
    if (!known) continue;
    const rotation = asRotation(known.T_reference_sensor.rotation);
    if (!rotation) throw new InputError(`${sensor.frame}: rotation is not of unit length`);
    const T_parent_frame = { ...known.T_reference_sensor, rotation };
    links.set(bareFrame(sensor.frame), {
      parent: bareFrame(reference_frame),
      T_parent_frame,
      time_offset: known.time_offset,
    });
  }
  return links;
}

async function parseGuess(text: string, path: string): Promise<Guess> {
  if (text.trimStart().startsWith('<')) return guessFromUrdf(text, path);
  const file = parseYaml(text, path, 'plain');
  if (!isMapping(file.content)) {
    throw new InputError('is not a result.json, a URDF, or YAML with xyz and rpy_deg under the name of each frame');
  }
  return 'reference_frame' in file.content ? guessFromResult(file) : guessFromYaml(file);
}

/** A result.json, a URDF or a short YAML, whatever its name. */
export const readGuess = (path: string): Promise<Guess> =>
  reading(path, async () => refuseLoops(await parseGuess(await readText(path), path)));
