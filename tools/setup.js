// Lets `npm test` and `npm run demo` start from a fresh clone: installs what is missing, then builds.
import { spawnSync } from 'node:child_process';

const npm = (args, stdio = 'inherit') =>
  spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio }).status === 0;

const installed = npm(['ls', '--include=dev'], 'ignore') || npm(['ci', '--include=dev', '--no-audit', '--no-fund']);
process.exitCode = installed && npm(['run', '--silent', 'build']) ? 0 : 1;
