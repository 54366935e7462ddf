import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Libraries load far faster from one file than from hundreds, so all but these are bundled. */
const UNBUNDLED = [
  // They find native code or WebAssembly beside their own files.
  ...['webgpu', 'rclnodejs', 'zstddec', '@foxglove/wasm-*'],
  // Some of what it depends on has no licence file to pass on.
  'fast-xml-parser',
];

/** These offer Node only CommonJS, of which nothing unused can be dropped, and `import()` gets no named exports. */
const ES_BUILDS = { rxjs: 'dist/esm', 'ml-matrix': 'src', yaml: 'browser' };

/** The programs of worker threads, by the names that `workerFile` is given. */
const WORKERS = {
  'unpack-chunks': join(ROOT, 'packages/recording/src/bags/unpack-chunks.worker.ts'),
  'hash-files': join(ROOT, 'packages/recording/src/hash-files.worker.ts'),
  'decode-cloud': join(ROOT, 'apps/scan-ingest/src/lidar/decode-cloud.worker.ts'),
};

/** Half of zod is translations, which its `z` would drag in. English is imported by another path. */
const withoutTranslations = {
  name: 'without-translations',
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {};' })),
};

export const bundle = (outdir, { plugins = [], ...options }) =>
  build({
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: UNBUNDLED,
    mainFields: ['module', 'main'],
    alias: Object.fromEntries(
      Object.entries(ES_BUILDS).map(([name, path]) => [name, join(ROOT, 'node_modules', name, path)]),
    ),
    // A chunk may have a `process` of its own.
    banner: {
      js: "const require = globalThis.process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
    loader: { '.wgsl': 'text' },
    plugins: [withoutTranslations, ...plugins],
    sourcemap: true,
    metafile: true,
    logLevel: 'warning',
    ...options,
  });

/** Apart from the rest, so that a thread loads only what it runs. */
export const bundleWorkers = (outdir) => bundle(outdir, { entryPoints: WORKERS, splitting: false });

/** Unbundled, as under Jest, such an import works, so no unit test would tell. */
export function refuseLazyCommonJs(builds) {
  for (const { metafile } of builds) {
    for (const [source, { imports }] of Object.entries(metafile.inputs)) {
      const lazy = imports.find(
        ({ kind, path }) => kind === 'dynamic-import' && metafile.inputs[path]?.format === 'cjs',
      );
      if (lazy) throw new Error(`${source}: import() of ${lazy.path}, which is CommonJS, would have no named exports`);
    }
  }
}

/** Chunks are named by their content, so those of earlier builds would pile up and be packed. */
export function removeStaleChunks(outdir, builds) {
  const written = builds.flatMap(({ metafile }) => Object.keys(metafile.outputs).map((path) => basename(path)));
  const isStale = (file) => /-[A-Z2-7]{8}\.js(\.map)?$/.test(file) && !written.includes(file);
  for (const file of readdirSync(outdir).filter(isStale)) rmSync(join(outdir, file));
}

/** The licence of every library that these builds took in. */
export function writeNotices(outdir, builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copyright)/i.test(file));
    if (texts.length === 0) throw new Error(`${name} has no licence file, so it must not be bundled`);
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n`));
}
