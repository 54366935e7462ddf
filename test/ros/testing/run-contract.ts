// Usage: node run-contract.js CASE
import { openRos } from '../../../apps/cli/src';
import { TRANSPORT_CONTRACT } from '../../../packages/graph/src/testing/transport-contract';

using transport = await openRos();
await TRANSPORT_CONTRACT[process.argv[2]](transport);
