import { abs, axesOf, log, NOTHING, sqrt, vec3, type Quat, type Vec3 } from '../math';

const SHAPES = ['box', 'cylinder', 'ellipsoid', 'foliage'] as const;
const [BOX, CYLINDER, ELLIPSOID] = SHAPES.keys();

/** A unit shape, stretched by `half`, turned and moved. A cylinder's axis is z; foliage is a porous ellipsoid. */
export interface Solid {
  readonly shape: (typeof SHAPES)[number];
  readonly centre: Vec3;
  readonly half: Vec3;
  readonly rotation: Quat;
}

/** Half the size of the solid's axis-aligned bounding box. */
export function reachOf({ half, rotation }: Solid): Vec3 {
  const axes = axesOf(rotation);
  return vec3((axis) => axes.reduce((sum, direction, k) => sum + abs(direction[axis]) * half[k], 0));
}

const WORDS = 13;

/** For each solid: its shape, its centre, and the rows of the matrix that takes it back to its unit shape. */
export const packSolids = (solids: readonly Solid[]): Float64Array =>
  Float64Array.from(
    solids.flatMap(({ shape, centre, half, rotation }) => [
      SHAPES.indexOf(shape),
      ...centre,
      ...axesOf(rotation).flatMap((direction, k) => direction.map((value) => value / half[k])),
    ]),
  );

/** Six numbers for each ray: its origin, then its unit direction. */
export type Rays = Float64Array;

/** The mean distance a ray travels among leaves. */
const LEAF_FREE_PATH = 0.5;

/** The distance at which the ray enters a packed solid, or NOTHING. A ray that starts inside does not see it. */
function hitSolid(packed: Float64Array, at: number, rays: Rays, ray: number): number {
  const shape = packed[at];
  const x = rays[ray] - packed[at + 1];
  const y = rays[ray + 1] - packed[at + 2];
  const z = rays[ray + 2] - packed[at + 3];
  let enter = -NOTHING;
  let leave = NOTHING;
  // Flat axes are slabs. Round ones add up to the quadratic a·t² + 2b·t + c.
  let a = 0;
  let b = 0;
  let c = -1;
  for (let axis = 0, row = at + 4; axis < 3; axis++, row += 3) {
    const origin = packed[row] * x + packed[row + 1] * y + packed[row + 2] * z;
    const direction = packed[row] * rays[ray + 3] + packed[row + 1] * rays[ray + 4] + packed[row + 2] * rays[ray + 5];
    if (shape === BOX || (shape === CYLINDER && axis === 2)) {
      const inverse = 1 / direction;
      const face = inverse < 0 ? 1 : -1;
      const near = (face - origin) * inverse;
      const far = (-face - origin) * inverse;
      if (near > enter) enter = near;
      if (far < leave) leave = far;
    } else {
      a += direction * direction;
      b += direction * origin;
      c += origin * origin;
    }
  }
  if (a > 0) {
    const discriminant = b * b - a * c;
    if (discriminant < 0) return NOTHING;
    const near = (-b - sqrt(discriminant)) / a;
    const far = (-2 * b) / a - near;
    if (near > enter) enter = near;
    if (far < leave) leave = far;
  } else if (c > 0) return NOTHING;
  if (enter <= 0) return NOTHING;
  // The far digits of the distance serve as a random number that is the same whenever the ray is.
  if (shape > ELLIPSOID) enter -= LEAF_FREE_PATH * log((enter * 1e5) % 1);
  return enter <= leave ? enter : NOTHING;
}

/** Stops the rays from `first` to `end` at one packed solid, and returns the longest of their ranges. */
export function shortenRanges(
  packed: Float64Array,
  solid: number,
  rays: Rays,
  ranges: Float64Array,
  first: number,
  end: number,
): number {
  let longest = 0;
  for (let ray = first; ray < end; ray++) {
    const distance = hitSolid(packed, WORDS * solid, rays, 6 * ray);
    if (distance < ranges[ray]) ranges[ray] = distance;
    if (ranges[ray] > longest) longest = ranges[ray];
  }
  return longest;
}
