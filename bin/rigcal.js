#!/usr/bin/env node
// Ubuntu 22.04's own Node is 12, so this file must keep to what Node 12 can parse.
import { createRequire } from 'module';

const least = createRequire(import.meta.url)('../package.json').engines.node.replace('>=', '');

if (process.versions.node.localeCompare(least, 'en', { numeric: true }) >= 0) import('../dist/cli.js');
else {
  console.error(
    `error: rigcal needs Node ${least} or later, and this is ${process.versions.node}: ` +
      'get a newer one from https://nodejs.org, and install rigcal again with it',
  );
  process.exitCode = 2;
}
