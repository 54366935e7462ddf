export default {
  roots: ['<rootDir>'],
  modulePathIgnorePatterns: ['<rootDir>/(\\.cache|\\.nx|dist)/'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['/node_modules/', '<rootDir>/test/(ros|install)/'],
  extensionsToTreatAsEsm: ['.ts', '.wgsl'],
  globalSetup: '<rootDir>/tools/jest-workers.js',
  moduleNameMapper: {
    '^\\./worker-file$': '<rootDir>/tools/jest-workers.js',
    '^rigcal:report-page$': '<rootDir>/tools/jest-report-page.js',
    '^@rigcal/(.*)/testing$': '<rootDir>/packages/$1/src/testing/index.ts',
    '^@rigcal/(.*)$': ['<rootDir>/packages/$1/src/index.ts', '<rootDir>/apps/$1/src/index.ts'],
  },
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }],
    '\\.wgsl$': '<rootDir>/tools/jest-wgsl.js',
  },
  testTimeout: 300_000,
};
