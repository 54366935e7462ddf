import type { Compute } from '@rigcal/compute';
import { afterBlock, BLOCKS, type LidarData } from '@rigcal/estimation';
import { FAINT_CONTRAST, findMove, type Scales } from '@rigcal/evidence';
import { norm, vec3At } from '@rigcal/geometry';
import type { ImuFit } from './examine-imu';
import { fitImus } from './fit-imus';
import type { ImuNoise } from './imu-data';
import type { Imu } from './imu-terms';
import type { Converged } from './rounds';

/**
 * A knock passes for noise, which then hides it, so a step needs less contrast than a LiDAR's. A still fainter one
 * counts if the noise falls by this factor once the data on its shorter side is left out.
 */
const CONTRAST = { plain: 8, faint: FAINT_CONTRAST };
const QUIETER = 2;

const isQuieter = (noise: ImuNoise, than: ImuNoise): boolean =>
  [0, 3].some((first) => QUIETER * norm(vec3At(noise, first)) < norm(vec3At(than, first)));

interface Suspect {
  readonly imu: Imu;
  readonly index: number;
  readonly fit: ImuFit;
}

/** If an IMU was knocked, the time on its clock from which its data is of one mount. */
export async function findKnock(
  compute: Compute,
  { reference, limits }: { reference: LidarData; limits: Scales },
  { model, problem }: Converged,
  { imu, index, fit }: Suspect,
): Promise<number | undefined> {
  const stepAbove = (contrast: number) => findMove(fit.groupings[0].blocks, fit.inlierShares, contrast);
  const after = (block: number) => afterBlock(block, fit.span) - model.imus[index].calibration.timeOffset;
  const [plain, faint] = [stepAbove(CONTRAST.plain), stepAbove(CONTRAST.faint)];
  if (plain !== undefined) return after(plain);
  const { noise } = problem.imus[index];
  if (faint === undefined || !isQuieter(imu.ownNoise, noise)) return undefined;

  // Where the step lies is only roughly known, so the longer side keeps well clear of it.
  const clear = BLOCKS.time / 6;
  const isKept = (time: number) =>
    2 * faint < BLOCKS.time ? time > after(faint + clear) : time < after(faint - clear);
  const oneSided = { ...imu, samples: imu.samples.filter(({ time }) => isKept(time)) };
  using refit = await fitImus(compute, reference, [oneSided], limits);
  return isQuieter(refit.problem.imus[0].noise, noise) ? after(faint + clear) : undefined;
}
