// A calibration as a user's program makes it, in a process of its own: `BAG REFERENCE BACKEND OUT`.
import { replay, writeResult, type ReplayOptions } from '../apps/cli/src';

const [bag, reference, backend, out] = process.argv.slice(2);
const { result, views } = replay({ bag, reference, backend: backend as ReplayOptions['backend'] });
await writeResult(out, await result, await views);
