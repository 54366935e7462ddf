import { causeOf } from '@rigcal/messages';
import { leavesOf } from '@rigcal/user-yaml';
import { Subject, type Observable } from 'rxjs';
import { z } from 'zod';
import { reconfigure, SIM_TIME } from '../config/configure';
import type { NodeInstance } from '../graph';
import type { Rcl, RclNode } from './rclnodejs';

type Schema = z.core.JSONSchema.JSONSchema;

function typed({ ParameterType: types }: Rcl, value: unknown, schema?: Schema): [type: number, value: unknown] {
  if (Array.isArray(value)) return [types.PARAMETER_STRING_ARRAY, value];
  if (typeof value === 'boolean') return [types.PARAMETER_BOOL, value];
  if (typeof value !== 'number') return [types.PARAMETER_STRING, value];
  return [schema?.type === 'integer' ? types.PARAMETER_INTEGER : types.PARAMETER_DOUBLE, value];
}

/** Shows a node's parameters to `ros2 param`, and emits them anew when it sets one that the schema accepts. */
export function offerParameters(rcl: Rcl, on: RclNode, node: NodeInstance): Observable<NodeInstance['parameters']> {
  const { properties = {} } = z.toJSONSchema(node.definition.parameters, { io: 'input', unrepresentable: 'any' });
  const schemas = properties as Record<string, Schema | undefined>;
  // Empty text stands for a parameter that is not given.
  const texts = Object.keys(schemas).filter((key) => schemas[key]?.type === 'string');
  for (const { at, value } of leavesOf({ ...Object.fromEntries(texts.map((key) => [key, ''])), ...node.parameters })) {
    const key = at.join('.');
    const [type, content] = typed(rcl, value, schemas[key]);
    const descriptor = new rcl.ParameterDescriptor(key, type, schemas[key]?.description ?? '');
    on.declareParameter(new rcl.Parameter(key, type, content), descriptor);
  }

  const changes = new Subject<NodeInstance['parameters']>();
  let current = node;
  on.addOnSetParametersCallback((parameters) => {
    const ours = parameters.filter(({ name }) => name !== SIM_TIME);
    const values = ours.map(({ name, value }) => [name, typeof value === 'bigint' ? Number(value) : value]);
    try {
      const next = reconfigure(current, Object.fromEntries(values));
      const differs = JSON.stringify(next.parameters) !== JSON.stringify(current.parameters);
      current = next;
      // Not within ROS's own callback: the node makes its subscriptions anew.
      if (differs) setImmediate(() => changes.next(next.parameters));
      return { successful: true, reason: '' };
    } catch (error) {
      return { successful: false, reason: causeOf(error) };
    }
  });
  return changes;
}
