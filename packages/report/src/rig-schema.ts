import { z } from 'zod';
import type { Guess } from './guess';
import { poseSchema } from './sensor-schema';

export const tfLinkSchema = z.object({ parent: z.string(), frame: z.string(), T_parent_frame: poseSchema });

/** How the recording itself describes the rig. */
export const recordedRigSchema = z.object({
  sources: z
    .array(z.object({ frame: z.string(), topic: z.string(), frame_id: z.string() }))
    .describe("Each sensor's topic and its messages' frame_id, the reference's too"),
  tf_static: z.array(tfLinkSchema),
});
type RecordedRig = z.infer<typeof recordedRigSchema>;

export const linksOf = (tree: Guess): RecordedRig['tf_static'] =>
  [...tree].flatMap(([frame, { parent, T_parent_frame }]) => (parent ? { parent, frame, T_parent_frame } : []));

export const treeOf = (links: RecordedRig['tf_static']): Guess => new Map(links.map((link) => [link.frame, link]));
