import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { loadLaunchFile } from '@rigcal/graph';
import { PACKAGE_DIRECTORY } from '@rigcal/report';
import { NODES } from './nodes';

const load = (name, args) =>
  loadLaunchFile(join(PACKAGE_DIRECTORY, 'launch', name), {
    arguments: { bag: 'a.mcap', ...args },
    definitions: NODES,
    packageDirectory: PACKAGE_DIRECTORY,
  });
const parametersOf = (nodes) => nodes.map(({ parameters }) => parameters);

it("replays through every node under /rigcal, with the nodes' own defaults", () => {
  const nodes = load('replay.launch.yaml', {});
  expect(nodes.map(({ namespace, name }) => `${namespace}/${name}`)).toEqual(
    NODES.map(({ executable }) => `/rigcal/${executable}`),
  );
  const [player, ...others] = NODES;
  const defaults = [
    player.parameters.parse({ bag: 'a.mcap' }),
    ...others.map(({ parameters }) => parameters.parse({})),
  ];
  expect(parametersOf(nodes)).toEqual(defaults);
});

it.each(readdirSync(join(PACKAGE_DIRECTORY, 'config')))('takes config/%s, which changes something', (name) => {
  const params = join(PACKAGE_DIRECTORY, 'config', name);
  expect(parametersOf(load('replay.launch.yaml', { params }))).not.toEqual(
    parametersOf(load('replay.launch.yaml', {})),
  );
  expect(load('odometry.launch.yaml', { params })).toHaveLength(3);
});
