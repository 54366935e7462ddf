import { fromRpy, vec3At, type Vec3 } from '@rigcal/geometry';
import { InputError } from '@rigcal/messages';
import { validate } from '@rigcal/user-yaml';
import { z } from 'zod';
import { bareFrame, type Guess, type GuessLink } from './guess';

const link = z.object({ link: z.string() });
const origin = z.object({ xyz: z.string().optional(), rpy: z.string().optional() });
const joint = z.object({
  name: z.string(),
  type: z.string(),
  parent: link,
  child: link,
  origin: origin.or(z.literal('')).optional(),
});
const urdfSchema = z.object({ robot: z.object({ joint: z.array(joint).default([]) }, 'expected a URDF') });

function triple(text = '0 0 0', name: string): Vec3 {
  const values = text.trim().split(/\s+/).map(Number);
  if (values.length === 3 && values.every(Number.isFinite)) return vec3At(values);
  throw new InputError(`joint ${name} has "${text}" where three numbers belong`);
}

/** Only fixed joints join frames: the file does not say where the others stood. */
export async function guessFromUrdf(text: string, path: string): Promise<Guess> {
  if (/<xacro:|\$[{(]/.test(text.replace(/<!--[^]*?(-->|$)/g, '').replace(/<mesh[^>]*/g, ''))) {
    throw new InputError('is a xacro file: expand it first, with `xacro FILE > robot.urdf`');
  }
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const validity = XMLValidator.validate(text.trimStart());
  if (validity !== true) throw new InputError(`is not valid XML at line ${validity.err.line}: ${validity.err.msg}`);
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray: (tag) => tag === 'joint' });
  const { robot } = validate(urdfSchema, parser.parse(text), () => path);
  const fixed = robot.joint.filter(({ type }) => type === 'fixed');
  const links = fixed.map(({ name, parent, child, origin }): [string, GuessLink] => {
    const { xyz, rpy } = origin || {};
    const T_parent_frame = { translation: triple(xyz, name), rotation: fromRpy(triple(rpy, name)) };
    return [bareFrame(child.link), { parent: bareFrame(parent.link), T_parent_frame }];
  });
  return new Map(links);
}
