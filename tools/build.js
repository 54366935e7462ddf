import { parse } from 'node:path';
import { bundle, bundleWorkers, refuseLazyCommonJs, removeStaleChunks, writeNotices } from './bundle.js';
import { reportPagePlugin } from './report-page.js';

// node tools/build.js [OUT_DIR [FURTHER_ENTRY...]]
const [outdir = 'dist', ...further] = process.argv.slice(2);

const entryPoints = {
  cli: 'apps/cli/src/main.ts',
  'spline-solver': 'apps/spline-calibration/src/solver.ts',
  'map-solver': 'apps/map-registration/src/solver.ts',
  index: 'apps/cli/src/index.ts',
  ...Object.fromEntries(further.map((path) => [parse(path).name, path])),
};

const builds = await Promise.all([bundle(outdir, { entryPoints, plugins: [reportPagePlugin] }), bundleWorkers(outdir)]);
refuseLazyCommonJs(builds);
removeStaleChunks(outdir, builds);
writeNotices(outdir, builds);
