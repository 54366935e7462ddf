// Gathers the library's types into one file, since the @rigcal/* names mean nothing in an installed copy.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const bundle = await rollup({
  input: 'apps/cli/src/index.ts',
  external: Object.keys(dependencies),
  treeshake: { moduleSideEffects: false },
  plugins: [dts({ tsconfig: 'tsconfig.json' })],
});
await bundle.write({
  banner: '/// <reference lib="esnext.disposable" />',
  file: join(process.argv[2] ?? 'dist', 'index.d.ts'),
});
