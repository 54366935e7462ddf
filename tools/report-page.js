import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const PAGE = fileURLToPath(new URL('../packages/report/page', import.meta.url));

/** three.js and Plot keep no notice in their sources that a bundler would carry over. */
const NOTICE =
  '/*! Includes three.js (MIT, © three.js authors), Observable Plot (ISC, © Observable, Inc.) and D3 (ISC, © Mike Bostock). */';

/** What the module `rigcal:report-page` exports: the script and the style that every report carries. */
export async function bundleReportPage() {
  const { outputFiles } = await build({
    entryPoints: [join(PAGE, 'main.ts'), join(PAGE, 'style.css')],
    outdir: PAGE,
    write: false,
    bundle: true,
    minify: true,
    target: 'es2022',
    banner: { js: NOTICE },
    logLevel: 'warning',
  });
  const [script, style] = ['.js', '.css'].map((kind) => outputFiles.find(({ path }) => path.endsWith(kind)).text);
  return { script, style };
}

export const reportPagePlugin = {
  name: 'report-page',
  setup(bundler) {
    bundler.onResolve({ filter: /^rigcal:report-page$/ }, ({ path }) => ({ path, namespace: 'report-page' }));
    bundler.onLoad({ filter: /./, namespace: 'report-page' }, async () => ({
      contents: JSON.stringify(await bundleReportPage()),
      loader: 'json',
    }));
  },
};
