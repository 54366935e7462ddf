import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { causeOf } from '@rigcal/messages';
import type { Finding } from './finding';

const SOURCE = 'install ROS 2 Humble or later, and run source /opt/ros/humble/setup.bash, or your own, in this shell';
const REBUILD = 'with ROS 2 sourced, run npm rebuild rclnodejs, and let its install scripts run';

function ros({ AMENT_PREFIX_PATH, ROS_DISTRO, RMW_IMPLEMENTATION, ROS_DOMAIN_ID }: NodeJS.ProcessEnv) {
  if (!AMENT_PREFIX_PATH)
    return { found: ROS_DISTRO ? `${ROS_DISTRO} is no sourced ROS 2` : 'not sourced', fix: SOURCE };
  const middleware = RMW_IMPLEMENTATION || 'its default middleware';
  return { found: `${ROS_DISTRO || AMENT_PREFIX_PATH}, with ${middleware}, on domain ${ROS_DOMAIN_ID || 0}` };
}

/** Where `import` looks. Unlike `require`, it ignores NODE_PATH and the global folders. */
const importPaths = (folder: string): string[] => [
  join(folder, 'node_modules'),
  ...(dirname(folder) === folder ? [] : importPaths(dirname(folder))),
];

/** Only its addon is loaded: importing the package would start a build of minutes where that is missing. */
function rclnodejs(from: string, isSourced: boolean) {
  const require = createRequire(from);
  const folder = importPaths(dirname(from))
    .map((parent) => join(parent, 'rclnodejs'))
    .find((each) => existsSync(join(each, 'package.json')));
  if (!folder) {
    const needs = 'It is compiled then, which takes ros2 on PATH, python3, make and g++';
    return { found: 'not installed', fix: `with ROS 2 sourced, install rigcal again (npm ci in a checkout). ${needs}` };
  }
  const { version } = require(join(folder, 'package.json')) as { version: string };
  if (!existsSync(join(folder, 'generated'))) return { found: `${version}, not built`, fix: REBUILD };
  const addon = join(folder, 'build', 'Release', 'rclnodejs.node');
  try {
    if (isSourced && existsSync(addon)) require(addon);
    return { found: version };
  } catch (error) {
    return { found: `${version}, built for another ROS or Node (${causeOf(error)})`, fix: REBUILD };
  }
}

/** It starts no ROS context, so nothing reaches the network. `from` is a file of the installation. */
export const rosFindings = (env: NodeJS.ProcessEnv, from = fileURLToPath(import.meta.url)): Finding[] => [
  { subject: 'ROS 2', ...ros(env) },
  { subject: 'rclnodejs', ...rclnodejs(from, Boolean(env.AMENT_PREFIX_PATH)) },
];
