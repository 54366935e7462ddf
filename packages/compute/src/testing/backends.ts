import { afterAll } from '@jest/globals';
import { openCompute } from '../open';

// With no adapter this throws, and fails every suite that imports it.
export const gpu = await openCompute('gpu');
export const cpu = await openCompute('cpu');
afterAll(() => gpu[Symbol.dispose]());

export const BACKENDS = [
  { name: 'cpu', compute: cpu },
  { name: 'gpu', compute: gpu },
];
