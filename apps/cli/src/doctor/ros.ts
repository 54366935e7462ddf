import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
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

/** Only its addon is loaded: importing the package would start a build of minutes where that is missing. */
function rclnodejs(require: NodeJS.Require, isSourced: boolean) {
  const folders = require.resolve.paths('rclnodejs')?.map((parent) => join(parent, 'rclnodejs'));
  const folder = folders?.find((each) => existsSync(join(each, 'package.json')));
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
export const rosFindings = (env: NodeJS.ProcessEnv, from = import.meta.url): Finding[] => [
  { subject: 'ROS 2', ...ros(env) },
  { subject: 'rclnodejs', ...rclnodejs(createRequire(from), Boolean(env.AMENT_PREFIX_PATH)) },
];
