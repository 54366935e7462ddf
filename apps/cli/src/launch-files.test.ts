import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { PACKAGE_DIRECTORY } from '@rigcal/report';
import { loadNodes } from './launch';
import { NODES } from './nodes';

const load = (name, args) => loadNodes(name, { bag: 'a.mcap', ...args });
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

const configs = readdirSync(join(PACKAGE_DIRECTORY, 'config')).filter((name) => /(?<!none)\.yaml$/.test(name));

it.each(configs)('takes config/%s, which changes something', (name) => {
  const params = join(PACKAGE_DIRECTORY, 'config', name);
  expect(parametersOf(load('replay.launch.yaml', { params }))).not.toEqual(
    parametersOf(load('replay.launch.yaml', {})),
  );
  expect(load('odometry.launch.yaml', { params })).toHaveLength(3);
  expect(loadNodes('live.launch.yaml', { params })).toHaveLength(5);
});

it('runs every node but the player live, and starts each again if it fails', () => {
  const nodes = loadNodes('monitor.launch.yaml', { namespace: 'robot/rigcal' });
  expect(nodes.map(({ definition }) => definition)).toEqual(NODES.slice(1));
  for (const node of nodes)
    expect(node).toMatchObject({ namespace: '/robot/rigcal', respawnDelay: 1, parameters: { live: true } });
  expect(nodes[2].parameters.solve_period).toBe(600);
  expect(nodes[4].parameters.out).toMatch(/\/robot\/rigcal$/);
});

it('tells the monitor of the guess, so that in a process of its own it still spares that file', () => {
  const guessOf = (nodes) => nodes.at(-1).parameters.guess;
  expect(guessOf(load('replay.launch.yaml', { guess: 'a.json' }))).toBe('a.json');
  expect(guessOf(loadNodes('live.launch.yaml', { guess: 'a.json' }))).toBe('a.json');
});

it('splits a live launch between two hosts', () => {
  const names = (args) => loadNodes('live.launch.yaml', args).map(({ name }) => name);
  expect([...names({ estimate: 'false' }), ...names({ ingest: 'false' })]).toEqual(names({}));
});
