import { expect, it } from '@jest/globals';
import { TRANSPORT_CONTRACT } from '../../packages/graph/src/testing/transport-contract';
import { createWorkspace } from '../testing/workspace';

const { node } = createWorkspace('test/ros/testing/run-contract.ts');

it.each(Object.keys(TRANSPORT_CONTRACT))('%s', (name) => {
  expect(node('dist/run-contract.js', name)).toMatchObject({ status: 0 });
});
