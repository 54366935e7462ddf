import { build } from 'esbuild';

await build({
  entryPoints: { cli: 'apps/cli/src/main.ts', index: 'apps/cli/src/index.ts' },
  outdir: process.argv[2] ?? 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  loader: { '.wgsl': 'text' },
  sourcemap: true,
  logLevel: 'warning',
});
