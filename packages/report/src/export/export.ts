import { InputError } from '@rigcal/messages';
import { bareFrame, framesIn, type Guess } from '../guess';
import type { Result } from '../result-schema';
import { treeOf } from '../rig-schema';
import { jointsUnder } from './joints';
import { kalibr } from './kalibr';
import { isUsable, membersOf, type Member } from './members';
import { fastLio, glim, lioSam, type PairFormat } from './odometry-formats';
import type { Exported } from './text';
import { autoware, staticTransforms, urdf, type TreeFormat } from './tree-formats';

interface ExportOptions {
  readonly format: ExportFormat;
  /** The frame to hang the sensors from; by default the reference. */
  readonly parent?: string;
  /** The robot's frames; by default the recording's /tf_static. */
  readonly tree?: Guess;
  readonly lidar?: string;
  readonly imu?: string;
}

interface Rig {
  readonly members: readonly Member[];
  readonly tree: Guess;
  readonly remarks: readonly string[];
}

interface Format {
  readonly takes: readonly (keyof ExportOptions)[];
  write(rig: Rig, options: ExportOptions): Exported;
}

function choose({ members }: Rig, kind: 'lidar' | 'imu', wanted: string | undefined): Member {
  const all = members.filter((member) => member.kind === kind);
  const names = all.map(({ frame }) => frame).join(', ');
  if (all.length === 0) throw new InputError('this format needs an IMU, and the result has none');
  if (wanted === undefined && kind === 'imu' && all.length > 1)
    throw new InputError(`choose one of ${names} with --imu`);
  const chosen = wanted === undefined ? all[0] : all.find(({ frame }) => frame === bareFrame(wanted));
  if (!chosen) throw new InputError(`--${kind} ${wanted} is not one of ${names}`);
  if (isUsable(chosen)) return chosen;
  throw new InputError(`${chosen.frame} was not calibrated (${chosen.measured?.verdict}), so it cannot be exported`);
}

const leftOut = ({ members }: Rig): string[] =>
  members
    .filter((member) => !isUsable(member))
    .map(({ frame, measured }) => `LEFT OUT: ${frame}, which was not calibrated (${measured?.verdict}).`);

const asTree = (lines: TreeFormat): Format => ({
  takes: ['parent', 'tree'],
  write(rig, options) {
    const parent = bareFrame(options.parent ?? rig.members[0].tfFrame);
    const joints = jointsUnder(parent, rig.members, rig.tree);
    const equation = 'p_parent = R * p_child + (x, y, z), in metres and radians. Time offsets have no place here.';
    const caveats = joints.flatMap(({ child, notes }) => notes.map((note) => `${child}: ${note}`));
    return {
      lines: lines(parent, joints, [...rig.remarks, equation, ...leftOut(rig)]),
      caveats: [...leftOut(rig), ...caveats],
    };
  },
});

const asPair = (write: PairFormat): Format => ({
  takes: ['lidar', 'imu'],
  write: (rig, { lidar, imu }) => write(choose(rig, 'lidar', lidar), choose(rig, 'imu', imu), rig.remarks),
});

const asChain: Format = {
  takes: ['imu'],
  write(rig, options) {
    const usable = (kind: string) => rig.members.filter((member) => member.kind === kind && isUsable(member));
    const imu = options.imu !== undefined || usable('imu').length > 0 ? choose(rig, 'imu', options.imu) : undefined;
    const { lines, caveats } = kalibr(usable('lidar'), imu, [...rig.remarks, ...leftOut(rig)]);
    return { lines, caveats: [...leftOut(rig), ...caveats] };
  },
};

const FORMATS = {
  urdf: asTree(urdf),
  'static-tf': asTree(staticTransforms),
  autoware: asTree(autoware),
  'fast-lio': asPair(fastLio(1)),
  'fast-lio-ros2': asPair(fastLio(2)),
  'lio-sam': asPair(lioSam(1)),
  'lio-sam-ros2': asPair(lioSam(2)),
  glim: asPair(glim),
  kalibr: asChain,
};
export type ExportFormat = keyof typeof FORMATS;

/** XML cannot hold these characters, and in YAML they would end a comment. */
function refuseUnwritable(names: readonly string[]): void {
  const name = names.find((text) => /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/u.test(text));
  if (name !== undefined)
    throw new InputError(`${JSON.stringify(name)} holds a control character, so it cannot be exported`);
}

/** The file's text, and the caveats that are also written into it. */
export function exportResult(result: Result, options: ExportOptions): { text: string; caveats: string[] } {
  const { takes, write } = FORMATS[options.format];
  const unused = (['parent', 'tree', 'lidar', 'imu'] as const).find((key) => options[key] && !takes.includes(key));
  if (unused) throw new InputError(`--${unused} does not apply to the format ${options.format}`);
  const members = membersOf(result);
  if (!members.slice(1).some(isUsable)) throw new InputError('no sensor was calibrated, so there is nothing to export');
  const tree = options.tree ?? treeOf(result.recorded?.tf_static ?? []);
  const remarks = [`Calibrated by rigcal ${result.provenance.version}. Verdict: ${result.verdict}.`];
  const names = members.flatMap(({ frame, tfFrame, topic = '' }) => [frame, tfFrame, topic]);
  refuseUnwritable([...names, ...framesIn(tree), ...remarks]);
  const { lines, caveats } = write({ members, tree, remarks }, options);
  return { text: `${lines.join('\n')}\n`, caveats: [...new Set(caveats)] };
}
