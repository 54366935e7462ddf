// Lets `npm test` and `npm run demo` start from a fresh clone: installs what is missing, then builds.
import { spawnSync } from 'node:child_process';

const npm = (args, stdio) =>
  spawnSync(process.execPath, [process.env.npm_execpath, ...args, '--include=dev'], { stdio }).status === 0;

if (npm(['ls'], 'ignore') || npm(['ci', '--no-audit', '--no-fund'], 'inherit')) await import('./build.js');
else process.exitCode = 1;
