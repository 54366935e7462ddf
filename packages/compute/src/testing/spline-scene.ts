import { addScaled, createSpline, invert, normalize, nudge, splinePose, tangents, transform } from '@rigcal/geometry';
import { seeded } from '@rigcal/geometry/testing';

/** A spline with so many points in each segment, near planes of which the last has none. */
export function splineScene(counts: number[], planeCount: number) {
  const random = seeded(3);
  const controls = [random.pose()];
  while (controls.length < counts.length + 3)
    controls.push(nudge(controls[controls.length - 1], random.numbers(6, 0.25)));
  const spline = createSpline(0, 1, controls);
  const planes = Array.from({ length: planeCount }, () => ({
    normal: normalize(random.vector()),
    centre: random.vector(5),
    noise: 0.03 + random.number(0.01),
  }));
  const segmentOf = counts.flatMap((count, segment) => Array<number>(count).fill(segment));
  const planeOf = Uint32Array.from(segmentOf, () => (planeCount - 1) * random.number() ** 2);
  const points = new Float32Array(4 * planeOf.length);
  segmentOf.forEach((segment, index) => {
    const { normal, centre, noise } = planes[planeOf[index]];
    const along = tangents(normal).reduce((sum, tangent) => addScaled(sum, tangent, random.number(2)), centre);
    const fraction = 0.5 + random.number(0.49);
    const point = addScaled(along, normal, random.number(5.5 * noise));
    points.set([...transform(invert(splinePose(spline, segment + fraction)), point), fraction], 4 * index);
  });
  const segmentStarts = new Uint32Array(counts.length + 1);
  counts.forEach((count, segment) => (segmentStarts[segment + 1] = segmentStarts[segment] + count));
  return { spline, planes, segmentOf, observations: { points, planeOf, planeCount, segmentStarts } };
}
