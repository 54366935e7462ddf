// Linearises each point's distance from its plane about a spline.

struct Params {
  count: u32,
}

// As packControls and packPlanes lay them out.
alias Control = array<f32, CONTROL_STRIDE>;
const POSITION = 0u;
const ROTATION = 3u;
const TURN = 12u;
const SLOPE = 15u;

alias Plane = array<f32, PLANE_STRIDE>;
const NORMAL = 0u;
const CENTRE = 3u;
const TANGENTS = 6u;
const PER_NOISE = 12u;

struct Owner {
  segment: u32,
  plane: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> points: array<vec4f>;
@group(0) @binding(1) var<storage, read> owners: array<Owner>;
@group(0) @binding(2) var<storage, read> controls: array<Control>;
@group(0) @binding(3) var<storage, read> planes: array<Plane>;
@group(0) @binding(4) var<storage, read_write> rows: array<Row>;

fn controlVector(control: u32, at: u32) -> vec3f {
  return vec3f(controls[control][at], controls[control][at + 1], controls[control][at + 2]);
}

// The host's matrices go row by row, and WGSL's column by column.
fn controlTranspose(control: u32, at: u32) -> mat3x3f {
  return mat3x3f(controlVector(control, at), controlVector(control, at + 3), controlVector(control, at + 6));
}

fn planeVector(plane: u32, at: u32) -> vec3f {
  return vec3f(planes[plane][at], planes[plane][at + 1], planes[plane][at + 2]);
}

// Part of a link's turn, of angle θ, with a = sin θ / θ, b = (1 − cos θ) / θ² and c = (θ − sin θ) / θ³.
struct Turn {
  vector: vec3f,
  a: f32,
  b: f32,
  c: f32,
}

// Links turn by well under a radian, where these series are more exact than the built-in sine.
fn partOfLink(control: u32, weight: f32) -> Turn {
  let vector = weight * controlVector(control, TURN);
  let s = dot(vector, vector);
  let b = 1.0 / 2 - s * (1.0 / 24 - s * (1.0 / 720 - s * (1.0 / 40320 - s * (1.0 / 3628800))));
  let c = 1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s * (1.0 / 362880 - s * (1.0 / 39916800))));
  return Turn(vector, 1 - s * c, b, c);
}

// v + once · (axis × v) + twice · (axis × (axis × v))
fn series(axis: vec3f, once: f32, twice: f32, v: vec3f) -> vec3f {
  let crossed = cross(axis, v);
  return v + once * crossed + twice * cross(axis, crossed);
}

@compute @workgroup_size(GROUP)
fn linearize(@builtin(global_invocation_index) i: u32) {
  if i >= params.count { return; }
  let segment = owners[i].segment;
  let plane = owners[i].plane;
  let u = points[i].w;
  let weights = vec3f(6 - (1 - u) * (1 - u) * (1 - u), 1 + u * (3 + u * (3 - 2 * u)), u * u * u) / 6;

  var turns: array<Turn, 3>;
  var point = points[i].xyz;
  var offset = controlVector(segment, POSITION) - planeVector(plane, CENTRE);
  for (var j = 2; j >= 0; j--) {
    let link = segment + u32(j);
    turns[j] = partOfLink(link, weights[j]);
    point = series(turns[j].vector, turns[j].a, turns[j].b, point);
    offset += weights[j] * (controlVector(link + 1, POSITION) - controlVector(link, POSITION));
  }
  let inverse = controlTranspose(segment, ROTATION);
  let arm = point * inverse;
  offset += arm;

  let normal = planeVector(plane, NORMAL);
  let distance = dot(normal, offset);
  let relative = distance * planes[plane][PER_NOISE] / CUTOFF_STDS;
  let closeness = max(0, 1 - relative * relative);
  let factor = closeness * planes[plane][PER_NOISE];

  // The first control moves the whole segment. Each link then hands its share on from one control to the next.
  var shares: array<mat2x3f, 4>;
  shares[0] = factor * mat2x3f(normal, cross(arm, normal));
  var moment = inverse * shares[0][1];
  for (var j = 0u; j < 3; j++) {
    let turn = turns[j];
    let byTurn = controlTranspose(segment + j, SLOPE) * series(turn.vector, -turn.b, turn.c, moment);
    shares[j + 1] = weights[j] * mat2x3f(factor * normal, byTurn);
    shares[j] -= shares[j + 1];
    moment = series(turn.vector, -turn.a, turn.b, moment);
  }

  var row = Row();
  for (var pair = 0; pair < 2; pair++) {
    let one = shares[2 * pair];
    let next = shares[2 * pair + 1];
    row.byControls[3 * pair] = vec4f(one[0], one[1].x);
    row.byControls[3 * pair + 1] = vec4f(one[1].yz, next[0].xy);
    row.byControls[3 * pair + 2] = vec4f(next[0].z, next[1]);
  }
  row.byPlane = factor * vec3f(offset * mat2x3f(planeVector(plane, TANGENTS), planeVector(plane, TANGENTS + 3)), -1);
  row.residual = factor * distance;
  row.support = closeness * closeness * closeness;
  row.segment = segment;
  row.plane = plane;
  rows[i] = row;
}
