// Runs test/ros against the ROS 2 that is sourced, on a network of its own, so that discovery reaches no other host.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

function refuse(reason) {
  console.error(`test:ros needs ${reason}`);
  process.exit(1);
}

const run = (command, args, stdio = 'inherit') => spawnSync(command, args, { stdio }).status === 0;
// Its own processes too: whatever a failed test leaves running ends with it.
const ISOLATED = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
  ...['sh', '-c', 'ip link set lo up && "$@"', 'sh'],
];

if (!process.env.AMENT_PREFIX_PATH) refuse('ROS 2 Humble or later, and none is sourced: source its setup.bash first');
if (!run('npm', ['run', '--silent', 'setup'])) process.exit(1);
if (!existsSync('node_modules/rclnodejs/generated')) refuse('rclnodejs: run npm ci again now that ROS 2 is sourced');
if (!run('unshare', [...ISOLATED, 'true'])) refuse('unshare and ip, and the right to make network namespaces');
// Jest starts only with an adapter, and none can be fetched from within that network.
if (!run(process.execPath, ['tools/with-vulkan.js', 'true'])) process.exit(1);

const jest = ['--runInBand', '--roots', 'test/ros', '--testPathIgnorePatterns', '/node_modules/', '--verbose'];
process.exitCode = run('unshare', [
  ...ISOLATED,
  'npm',
  'run',
  '--silent',
  'jest',
  '--',
  ...jest,
  ...process.argv.slice(2),
])
  ? 0
  : 1;
