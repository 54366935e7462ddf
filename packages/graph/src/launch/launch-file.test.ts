import { InputError } from '@rigcal/messages';
import { expect, it } from '@jest/globals';
import { fullName } from '../names';
import { load } from '../testing/files';

const launch = (...actions) => `launch:\n${actions.map((action) => `  - ${action}\n`).join('')}`;
const player = (attributes = '') => `node: { pkg: rigcal, exec: player, ${attributes} }`;
const bagFrom = (template) => player(`param: [{ name: bag, value: ${JSON.stringify(template)}, type: str }]`);
const parametersOf = (text, args) => load({ 'main.yaml': text }, args)[0].parameters;

it('takes an argument from the command line, else its default', () => {
  const text = launch('arg: { name: bag, default: a }', bagFrom('$(var bag).mcap'));
  expect(parametersOf(text).bag).toBe('a.mcap');
  expect(parametersOf(text, { bag: 'b' }).bag).toBe('b.mcap');
});

it.each(['123', 'yes', '1e3', 'my bag', '$(env HOME)', 'a\\b', "it's: #1", '[x]', 'two\nlines'])(
  'keeps the argument %j as text',
  (bag) => {
    const files = {
      'main.yaml': launch(`include: { file: $(dirname)/inner.yaml, arg: [{ name: path, value: $(var bag) }] }`),
      'inner.yaml': launch('arg: { name: path }', bagFrom('$(var path)')),
    };
    expect(load(files, { bag })[0].parameters.bag).toBe(bag);
  },
);

it('reads the outcome of a substitution as YAML, and empty text as no value', () => {
  const values = ['rate', 'loop', 'topics'].map((name) => `{ name: ${name}, value: $(var ${name}) }`);
  const text = launch(player(`param: [{ name: bag, value: '7' }, ${values}]`));
  const given = parametersOf(text, { rate: '2e-7', loop: 'yes', topics: '[/a, "/b"]' });
  expect(given).toEqual({ bag: '7', rate: 2e-7, loop: true, topics: ['/a', '/b'] });
  expect(parametersOf(text, { rate: '', loop: '', topics: '' })).toEqual({
    bag: '7',
    rate: 1,
    loop: false,
    topics: [],
  });
});

it.each([
  ['$(find-pkg-share rigcal)/config', '/opt/rigcal/config'],
  ["$(env RIGCAL_UNSET 'two words')", 'two words'],
  ['$(env PATH)', process.env.PATH],
  ['$(var $(var pointer))', 'target'],
  ['$(var pointer $(var missing))', 'name'],
  ['$(var missing "a $(var name)")', 'a target'],
  ['\\$(var name) costs $5', '$(var name) costs $5'],
  ['$(and True $(not 0)) $(or 0 false)', 'true false'],
])('expands %s', (template, expected) => {
  const text = launch('let: { name: pointer, value: name }', 'let: { name: name, value: target }', bagFrom(template));
  expect(parametersOf(text).bag).toBe(expected);
});

it('scopes namespaces and variables to groups, but not to includes', () => {
  const nodes = load({
    'main.yaml': launch(
      'let: { name: who, value: outer }',
      `group: [push_ros_namespace: { namespace: robot/ }, let: { name: who, value: inner },
        ${player('name: $(var who), namespace: rig')}, ${player('namespace: /absolute')}]`,
      player('name: $(var who)'),
      'include: { file: $(dirname)/inner.yaml }',
      'group: { scoped: false, children: [push-ros-namespace: { namespace: leaked }] }',
      player('name: $(var who)'),
    ),
    'inner.yaml': launch('let: { name: who, value: included }'),
  });
  expect(nodes.map(fullName)).toEqual(['/robot/rig/inner', '/absolute/player', '/outer', '/leaked/included']);
});

it('obeys if and unless', () => {
  const text = launch(player('name: a, if: $(var flag)'), player('name: b, unless: $(var flag)'));
  expect(load({ 'main.yaml': text }, { flag: 'True' }).map(fullName)).toEqual(['/a']);
  expect(load({ 'main.yaml': text }, { flag: '0' }).map(fullName)).toEqual(['/b']);
});

it('reads remaps and nested parameters', () => {
  const parameters = 'param: [{ name: overrides, param: [{ name: top.scale, value: 2 }] }]';
  const text = launch(`node: { pkg: rigcal, exec: solver, remap: [{ from: in, to: /lidar }], ${parameters} }`);
  expect(load({ 'main.yaml': text })).toMatchObject([
    { remaps: [{ from: 'in', to: '/lidar' }], parameters: { overrides: { top: { scale: 2 } } } },
  ]);
});

it('reads a file saved with a byte-order mark, CRLF and tabs between tokens', () => {
  const text = `\ufeff${launch(player('name:\ttabbed'))}`.replaceAll('\n', '\t\r\n');
  expect(load({ 'main.yaml': text }).map(fullName)).toEqual(['/tabbed']);
});

it.each([
  ['a misspelt action', launch(player(), 'nod: {}'), /main.yaml:3: "nod" .* did you mean "node"\?/],
  ['an unsupported action', launch('executable: { cmd: ls }'), /"executable" is unknown or not supported/],
  ['a misspelt attribute', launch(player('namspace: a')), /did you mean "namespace"\?/],
  ['a misspelt root', 'lauch: []', /did you mean "launch"\?/],
  [
    'a fault inside a group',
    'launch:\n- group:\n  - let: { name: a, value: b }\n  - let: { name: a }',
    /:4: let.value is req/,
  ],
  ['two actions in an entry', 'launch:\n- let: { name: a, value: b }\n  arg: { name: c }', /takes one action/],
  ['an attribute that ROS 2 wants quoted', launch('arg: { name: a, default: 5 }'), /must be text: put 5 in quotes/],
  ['an unsupported substitution', launch(bagFrom("$(eval '1 + 1')")), /substitution "eval" is not supported/],
  ['an unclosed substitution', launch(bagFrom('$(var a')), /never closed/],
  ['an undefined variable', launch(bagFrom('$(var a)')), /no arg or let defines "a"/],
  ['a missing argument', launch('arg: { name: bag, description: The bag }'), /give bag:=VALUE \(The bag\)/],
  ['a value off the list', launch('arg: { name: a, default: gup, choice: [value: gpu] }'), /did you mean "gpu"/],
  ['a vague condition', launch(player('if: maybe')), /condition must be/],
  ['a node of another package', launch('node: { pkg: rviz2, exec: rviz2 }'), /"rviz2" needs ros2 launch/],
  ['an unknown executable', launch('node: { pkg: rigcal, exec: playr }'), /did you mean "player"\?/],
  ['an invalid name', launch(player('namespace: my-robot')), /not a valid ROS 2 namespace/],
  ['two nodes of one name', launch(player(), player()), /:3: a second node is named \/player/],
  ['a parameter with no value', launch(player('param: [name: bag]')), /a param takes/],
  ['a file that includes itself', launch('include: { file: $(filename) }'), /deeper than 16/],
  ['a missing include', launch('include: { file: $(dirname)/gone.yaml }'), /gone.yaml: no such file/],
  ['a Python include', launch('include: { file: a.launch.py }'), /only YAML/],
  ['tabs as indentation', 'launch:\n\t- arg: {}', /main.yaml:2: not valid YAML: Tabs/],
  ['an empty file', '', /main.yaml: is empty/],
  ['a file with no node', 'launch: []', /starts no node/],
  ['a huge file', '#'.repeat(2 ** 20 + 1), /larger than 1 MiB/],
])('refuses %s in one line', (_, text, message) => {
  const attempt = () => load({ 'main.yaml': text });
  expect(attempt).toThrow(InputError);
  expect(attempt).toThrow(message);
  expect(attempt).toThrow(/^[^\n]*$/);
});

it('names the nearest argument for one that the file does not take', () => {
  const text = launch("arg: { name: backend, default: '' }", player());
  expect(() => load({ 'main.yaml': text }, { bakend: 'cpu' })).toThrow('no argument "bakend"; did you mean "backend"?');
});
