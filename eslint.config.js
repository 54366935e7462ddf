import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import typescript from 'typescript-eslint';

const estimatorBase = ['geometry', 'compute', 'evidence', 'estimation'];
const mayImport = {
  geometry: [],
  compute: ['geometry'],
  evidence: ['geometry'],
  estimation: ['geometry', 'compute', 'evidence'],
  odometry: estimatorBase,
  registration: [...estimatorBase, 'spline'],
  spline: estimatorBase,
  messages: ['geometry'],
  threads: [],
  recording: ['geometry', 'messages', 'threads'],
  'user-yaml': ['messages'],
  graph: ['messages', 'user-yaml'],
  report: ['geometry', 'evidence', 'messages', 'user-yaml'],
  protocol: ['geometry', 'evidence', 'messages', 'graph', 'report'],
  'node-support': [...estimatorBase, 'messages', 'graph', 'report', 'protocol'],
  // The simulator is the estimators' independent witness, so it shares not even their geometry.
  sim: ['messages', 'recording'],
};
const packages = Object.keys(mayImport);
const pure = [...estimatorBase, 'odometry', 'registration', 'spline'];

const boundaries = (allow) => [
  'error',
  {
    allow,
    checkDynamicDependenciesExceptions: ['@rigcal/.*'],
    depConstraints: [
      ...Object.entries(mayImport).map(([sourceTag, tags]) => ({ sourceTag, onlyDependOnLibsWithTags: tags })),
      ...pure.map((sourceTag) => ({ sourceTag, bannedExternalImports: ['rxjs', '@mcap/*', '@foxglove/*'] })),
      { sourceTag: 'node', onlyDependOnLibsWithTags: packages.filter((name) => name !== 'sim') },
      { sourceTag: 'cli', onlyDependOnLibsWithTags: [...packages, 'node'] },
    ],
  },
];

export default [
  { ignores: ['dist', '.cache', '.nx', 'coverage'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly', fetch: 'readonly' } },
    plugins: { '@nx': nx },
    rules: { '@nx/enforce-module-boundaries': boundaries([]) },
  },
  // Benchmarks time the library as users import it.
  { files: ['bench/**'], rules: { '@nx/enforce-module-boundaries': boundaries(['.*/apps/cli/src']) } },
  { files: ['**/*.test.ts', '**/testing/**'], rules: { '@nx/enforce-module-boundaries': boundaries(['@rigcal/sim']) } },
];
