import { createRequire } from 'node:module';
import { dirname } from 'node:path';

// The package finds itself by name, which holds for the source, a build and an installed copy alike.
const require = createRequire(import.meta.url);

export const PACKAGE_DIRECTORY: string = dirname(require.resolve('rigcal/package.json'));
export const VERSION: string = require('rigcal/package.json').version;
