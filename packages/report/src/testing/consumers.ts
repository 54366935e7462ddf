// Reads each export the way its consumer does, with matrices of its own rather than rigcal's geometry.
import { execFileSync } from 'node:child_process';
import { XMLParser } from 'fast-xml-parser';
import { inverse, Matrix } from 'ml-matrix';
import { parse } from 'yaml';

export const rigid = (rotation: number[], [x, y, z]: number[]) =>
  Matrix.eye(4)
    .setSubMatrix(Matrix.from1DArray(3, 3, rotation), 0, 0)
    .setColumn(3, [x, y, z, 1]);

export function fromEuler(xyz: number[], rpy: number[]) {
  const [[cr, cp, cy], [sr, sp, sy]] = [rpy.map(Math.cos), rpy.map(Math.sin)];
  return rigid([cy, -sy, 0, sy, cy, 0, 0, 0, 1], xyz)
    .mmul(rigid([cp, 0, sp, 0, 1, 0, -sp, 0, cp], [0, 0, 0]))
    .mmul(rigid([1, 0, 0, 0, cr, -sr, 0, sr, cr], [0, 0, 0]));
}

export function fromTum([tx, ty, tz, x, y, z, w]: number[]) {
  const cross = Matrix.from1DArray(3, 3, [0, -z, y, z, 0, -x, -y, x, 0]);
  const rotation = Matrix.eye(3)
    .add(Matrix.mul(cross, 2 * w))
    .add(cross.mmul(cross).mul(2));
  return rigid(rotation.to1DArray(), [tx, ty, tz]);
}

export const between = (T_w_a: Matrix, T_w_b: Matrix) => inverse(T_w_a).mmul(T_w_b);

/** ROS reads YAML 1.1. */
export const readYaml = (text: string) => parse(text, { version: '1.1' });

function urdfJoints(text: string) {
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray: (tag) => tag === 'joint' });
  const numbers = (words: string) => words.split(' ').map(Number);
  return parser.parse(text, true).robot.joint.map(({ parent, child, origin }) => ({
    parent: parent.link,
    child: child.link,
    T: fromEuler(numbers(origin.xyz), numbers(origin.rpy)),
  }));
}

/** Launch takes an unescaped $( for a substitution, drops escapes, and splits words as a shell does. */
function launchJoints(text: string) {
  return readYaml(text).launch.map(({ node: { args } }) => {
    if (/(?<!\\)\$\(/.test(args)) throw new Error(`launch would substitute in ${args}`);
    const line = args.replace(/\\(.)/g, '$1');
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' }).split('\n');
    const flag = (name: string) => words[words.indexOf(`--${name}`) + 1];
    const T = fromTum(['x', 'y', 'z', 'qx', 'qy', 'qz', 'qw'].map(flag).map(Number));
    return { parent: flag('frame-id'), child: flag('child-frame-id'), T };
  });
}

// YAML 1.1 to the letter would take the key y for true, which xacro's reader does not.
const sensorKitJoints = (text: string) =>
  Object.entries(parse(text)).flatMap(([parent, children]) =>
    Object.entries(children).map(([child, { x, y, z, roll, pitch, yaw }]) => ({
      parent,
      child,
      T: fromEuler([x, y, z], [roll, pitch, yaw]),
    })),
  );

export const JOINT_READERS = { urdf: urdfJoints, 'static-tf': launchJoints, autoware: sensorKitJoints };
