import { Vector3, type Points } from 'three';

const POINT_BYTES = 16;

/** The clouds where they now stand, as binary PCD. A point's label says which LiDAR it came from. */
export function mergedPcd(clouds: readonly Points[]): Blob {
  const count = clouds.reduce((total, { geometry }) => total + geometry.attributes.position.count, 0);
  const rows = new DataView(new ArrayBuffer(count * POINT_BYTES));
  const point = new Vector3();
  let at = 0;
  clouds.forEach(({ geometry, quaternion, position }, label) => {
    const points = geometry.attributes.position;
    for (let index = 0; index < points.count; index++, at += POINT_BYTES) {
      point.fromBufferAttribute(points, index).applyQuaternion(quaternion).add(position);
      point.toArray().forEach((value, axis) => rows.setFloat32(at + 4 * axis, value, true));
      rows.setUint32(at + 12, label, true);
    }
  });
  const header = [
    ...clouds.map(({ name }, label) => `# label ${label} is ${name.replace(/\p{Cc}/gu, ' ')}`),
    ...['VERSION 0.7', 'FIELDS x y z label', 'SIZE 4 4 4 4', 'TYPE F F F U', 'COUNT 1 1 1 1'],
    ...[`WIDTH ${count}`, 'HEIGHT 1', 'VIEWPOINT 0 0 0 1 0 0 0', `POINTS ${count}`, 'DATA binary'],
  ];
  return new Blob([`${header.join('\n')}\n`, rows.buffer]);
}
