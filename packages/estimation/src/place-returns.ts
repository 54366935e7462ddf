import type { Compute, PosePath } from '@rigcal/compute';
import type { Returns } from './returns';

/** x, y, z and a weight of one, for each return as the path carries it. */
export async function placeReturns(compute: Compute, { points }: Returns, path: PosePath): Promise<Float32Array> {
  using uploaded = compute.upload(points);
  using placed = compute.deskew(uploaded, path);
  return await compute.download(placed);
}
