import {
  BACKEND_CHOICES,
  NoAdapterError,
  openCompute,
  type BackendChoice,
  type Compute,
  type Counters,
} from '@rigcal/compute';
import type { NodeContext } from '@rigcal/graph';
import { InputError } from '@rigcal/messages';
import type { EventOf } from '@rigcal/protocol';
import { z } from 'zod';

export const backendParameters = z.object({
  backend: z
    .enum(BACKEND_CHOICES)
    .default('auto')
    .describe('auto takes a hardware adapter, else the CPU; gpu never falls back'),
});

type BackendContext = NodeContext<{ readonly backend: BackendChoice }>;

export const openBackend = (choice: BackendChoice): Promise<Compute> =>
  openCompute(choice).catch((error: unknown) => {
    throw error instanceof NoAdapterError ? new InputError(`backend gpu: ${error.message}`) : error;
  });

/** Nodes in one process share one device. */
export const sharedBackend = (context: BackendContext): Promise<Compute> =>
  context.shared(`compute ${context.parameters.backend}`, () => openBackend(context.parameters.backend));

/** The same backend, counting only the work done from now on. A bag's nodes take the shared one in turn. */
export function countedFromNow(compute: Compute): Compute {
  const before = { ...compute.counters };
  return {
    ...compute,
    get counters() {
      const counters = { ...compute.counters };
      for (const key of Object.keys(before) as (keyof Counters)[]) counters[key] -= before[key];
      return counters;
    },
  };
}

export const workRecord = (
  node: EventOf<'work_done'>['node'],
  compute: Compute,
  settings: object,
): EventOf<'work_done'> => ({
  event: 'work_done',
  node,
  backend: compute.backend,
  adapter: compute.adapter,
  kernel_hashes: compute.kernelHashes,
  counters: { ...compute.counters },
  settings: { ...settings },
});
