import { parse } from 'node:path';
import { build } from 'esbuild';
import { reportPagePlugin } from './report-page.js';

// node tools/build.js [OUT_DIR [FURTHER_ENTRY...]]
const [outdir = 'dist', ...further] = process.argv.slice(2);

await build({
  entryPoints: {
    cli: 'apps/cli/src/main.ts',
    'spline-solver': 'apps/spline-calibration/src/solver.ts',
    'map-solver': 'apps/map-registration/src/solver.ts',
    index: 'apps/cli/src/index.ts',
    ...Object.fromEntries(further.map((path) => [parse(path).name, path])),
  },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  loader: { '.wgsl': 'text' },
  plugins: [reportPagePlugin],
  sourcemap: true,
  logLevel: 'warning',
});
