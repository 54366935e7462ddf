import { z } from 'zod';

const text = z.string();
const condition = { if: text.optional(), unless: text.optional() };
const list = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).optional();

const parameterSchema = z.strictObject({
  from: text.optional(),
  name: text.optional(),
  value: z.unknown().optional(),
  type: z
    .enum(['str', 'bool', 'int', 'float', 'list_of_str', 'list_of_bool', 'list_of_int', 'list_of_float', 'yaml'])
    .optional(),
  get param() {
    return z.array(parameterSchema).min(1).optional();
  },
});
export type LaunchParameter = z.infer<typeof parameterSchema>;

const pushNamespace = z.strictObject({ ...condition, namespace: text });

/** The part of ROS 2's YAML launch format that rigcal runs. As there, an attribute is text unless it says otherwise. */
export const actionSchema = z
  .strictObject({
    arg: z.strictObject({
      ...condition,
      name: text,
      default: text.optional(),
      description: text.optional(),
      choice: list(z.strictObject({ value: text })),
    }),
    let: z.strictObject({ ...condition, name: text, value: text }),
    node: z.strictObject({
      ...condition,
      pkg: text,
      exec: text,
      name: text.optional(),
      namespace: text.optional(),
      // Where ros2 launch sends a process's output. In one process all of it goes to the screen.
      output: text.optional(),
      respawn: text.optional(),
      respawn_delay: z.number().nonnegative().optional(),
      param: list(parameterSchema),
      remap: list(z.strictObject({ from: text, to: text })),
    }),
    include: z.strictObject({ ...condition, file: text, arg: list(z.strictObject({ name: text, value: text })) }),
    group: z.preprocess(
      (group) => (Array.isArray(group) ? { children: group } : group),
      z.strictObject({ ...condition, scoped: z.boolean().default(true), children: z.array(z.unknown()) }),
    ),
    push_ros_namespace: pushNamespace,
    'push-ros-namespace': pushNamespace,
  })
  .partial()
  .refine((action) => Object.keys(action).length === 1, 'each "-" takes one action, with its attributes indented');

export type Actions = Required<z.infer<typeof actionSchema>>;

export const launchFileSchema = z.strictObject({ launch: z.array(z.unknown()) });
