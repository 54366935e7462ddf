// How far f32 may misplace an eigenvalue, as a share of the greatest: some thirty roundings.
const DOUBT = 2e-6;
const JACOBI_SWEEPS = 5;

// A symmetric matrix on its way to being diagonal. `across.x` couples the y and z axes, and so on round.
struct Eigen {
  values: vec3f,
  across: vec3f,
  axes: mat3x3f,
}

// Turns the x and y axes until they are uncoupled, then renames the axes so that the next call takes another pair.
fn jacobiTurn(m: Eigen) -> Eigen {
  let half = (m.values.y - m.values.x) / 2;
  let reach = abs(half) + sqrt(half * half + m.across.z * m.across.z);
  let t = select(m.across.z, -m.across.z, half < 0) / max(reach, 1e-15);
  let c = inverseSqrt(1 + t * t);
  let s = t * c;
  return Eigen(
    vec3f(m.values.y + t * m.across.z, m.values.z, m.values.x - t * m.across.z),
    vec3f(c * m.across.y - s * m.across.x, 0, s * m.across.y + c * m.across.x),
    mat3x3f(s * m.axes[0] + c * m.axes[1], m.axes[2], c * m.axes[0] - s * m.axes[1]),
  );
}

// Fits the plane of the map point in a slot, and returns its state. It decides as `settlePlane` does.
fn fitPlane(slot: u32) -> u32 {
  let centre = sorted[slot].position;
  let count = search(centre, params.radius, NEIGHBOURS);
  if count < params.leastNeighbours { return ROUGH; }

  var sum = vec4f();
  for (var n = 0u; n < count; n++) {
    let point = neighbour(n);
    sum += point.w * vec4f(point.xyz - centre, 1);
  }
  let mean = sum.xyz / sum.w;
  var m = Eigen(vec3f(), vec3f(), mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1));
  for (var n = 0u; n < count; n++) {
    let point = neighbour(n);
    let d = (point.xyz - centre) - mean;
    m.values += point.w * d * d;
    m.across += point.w * d.yzx * d.zxy;
  }
  let trace = m.values.x + m.values.y + m.values.z;
  if trace <= 0 { return ROUGH; }
  m.values /= trace;
  m.across /= trace;
  for (var turns = 0; turns < 3 * JACOBI_SWEEPS; turns++) { m = jacobiTurn(m); }

  let v = m.values;
  let least = min(v.x, min(v.y, v.z));
  let middle = max(min(v.x, v.y), min(max(v.x, v.y), v.z));
  let most = max(v.x, max(v.y, v.z));
  // Passing both tests keeps the least eigenvalue well apart from the next, so a repeated one is rough or undecided.
  let margin = min(MAX_THICKNESS * middle - least, middle - MIN_BREADTH * most);
  if abs(margin) <= DOUBT * most { return UNDECIDED; }
  if margin < 0 { return ROUGH; }
  let normal = normalize(select(select(m.axes[2], m.axes[1], v.y == least), m.axes[0], v.x == least));
  planes[slot].normal = normal;
  planes[slot].offset = dot(normal, mean);
  planes[slot].roughness = max(least, 0) * trace / sum.w;
  return PLANAR;
}
