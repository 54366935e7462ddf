// Usage: node tools/with-vulkan.js COMMAND [ARGUMENT...]
// Runs the command where WebGPU has an adapter, or fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { vulkanEnvironment } from './vulkan/environment.js';

const [command, ...args] = process.argv.slice(2);
try {
  if (!command) throw new Error('Usage: node tools/with-vulkan.js COMMAND [ARGUMENT...]');
  const child = spawn(command, args, { env: vulkanEnvironment(), stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [status, signal] = await once(child, 'exit');
  process.exitCode = status ?? 128 + constants.signals[signal];
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
