// Usage: node replay-over.js BAG cdr|delays [SEED]
// Prints the result of a replay over the named transport.
import { replay } from '../../apps/cli/src';
import { InProcessTransport } from '../../packages/graph/src';
import { throughCdr } from '../../packages/graph/src/testing/cdr-transport';
import { withDelays } from '../../packages/graph/src/testing/delayed-transport';
import { serializeResult } from '../../packages/report/src';

const [bag, kind, seed] = process.argv.slice(2);
const transport =
  kind === 'cdr' ? throughCdr(new InProcessTransport()) : withDelays(new InProcessTransport(), Number(seed));
const { result } = replay({ bag, backend: 'cpu', reference: 'lidar_top', transport });
process.stdout.write(serializeResult(await result));
