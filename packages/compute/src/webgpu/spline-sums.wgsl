// Sums and products of a spline's rows. A workgroup takes one segment's points, or one run of a plane's.

struct Params {
  count: u32,
  segments: u32,
  runCount: u32,
  // Where the planes' numbers start among the steps, or among the results.
  planesAt: u32,
}

// The lower triangle of a segment's rows, each with its residual appended, times themselves.
const SEGMENT_SUMS = TILE_COLUMNS * (TILE_COLUMNS + 1) / 2;
const SUMS_PER_THREAD = (SEGMENT_SUMS + TILE - 1) / TILE;

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> rows: array<Row>;
@group(0) @binding(1) var<storage, read> segmentStarts: array<u32>;
// The points' indices plane by plane, and where each run of them starts.
@group(0) @binding(2) var<storage, read> byPlane: array<u32>;
@group(0) @binding(3) var<storage, read> runStarts: array<u32>;
@group(0) @binding(4) var<storage, read> steps: array<f32>;
@group(0) @binding(5) var<storage, read_write> segmentSums: array<array<f32, SEGMENT_SUMS>>;
@group(0) @binding(6) var<storage, read_write> results: array<f32>;

// Dawn does not count the built-in workgroup_index as uniform, so it would allow no barrier after a test of it.
struct Group {
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) counts: vec3u,
}

fn indexOf(group: Group) -> u32 {
  return group.id.x + group.counts.x * group.id.y;
}

fn alongControls(i: u32) -> f32 {
  var sum = 0.0;
  for (var k = 0u; k < BAND_WIDTH / 4; k++) {
    let at = 6 * rows[i].segment + 4 * k;
    sum += dot(rows[i].byControls[k], vec4f(steps[at], steps[at + 1], steps[at + 2], steps[at + 3]));
  }
  return sum;
}

fn alongPlane(i: u32) -> f32 {
  let at = params.planesAt + 3 * rows[i].plane;
  return dot(rows[i].byPlane, vec3f(steps[at], steps[at + 1], steps[at + 2]));
}

fn writeColumns(lane: u32, first: u32, values: vec4f) {
  for (var k = 0u; k < 4; k++) { tile[lane][first + k] = values[k]; }
}

@compute @workgroup_size(TILE)
fn squareSegments(group: Group, @builtin(local_invocation_index) lane: u32) {
  let segment = indexOf(group);
  if segment >= params.segments { return; }
  var sums: array<f32, SUMS_PER_THREAD>;
  let end = segmentStarts[segment + 1];
  for (var first = segmentStarts[segment]; first < end; first += TILE) {
    var row = Row();
    if first + lane < end { row = rows[first + lane]; }
    for (var k = 0u; k < BAND_WIDTH / 4; k++) { writeColumns(lane, 4 * k, row.byControls[k]); }
    tile[lane][BAND_WIDTH] = row.residual;
    workgroupBarrier();
    for (var k = lane; k < SEGMENT_SUMS; k += TILE) { sums[k / TILE] += productSum(triangleElement(k)); }
    workgroupBarrier();
  }
  for (var k = lane; k < SEGMENT_SUMS; k += TILE) { segmentSums[segment][k] = sums[k / TILE]; }
}

// Leaves each segment's share of AᵀB · steps where squareSegments leaves its share of Aᵀr.
@compute @workgroup_size(TILE)
fn projectSegments(group: Group, @builtin(local_invocation_index) lane: u32) {
  let segment = indexOf(group);
  if segment >= params.segments { return; }
  var sums: array<vec4f, BAND_WIDTH / 4>;
  for (var i = segmentStarts[segment] + lane; i < segmentStarts[segment + 1]; i += TILE) {
    let change = alongPlane(i);
    for (var k = 0; k < BAND_WIDTH / 4; k++) { sums[k] += change * rows[i].byControls[k]; }
  }
  for (var k = 0u; k < BAND_WIDTH / 4; k++) { writeColumns(lane, 4 * k, sums[k]); }
  workgroupBarrier();
  if lane < BAND_WIDTH { segmentSums[segment][triangleIndex(BAND_WIDTH, lane)] = columnSum(lane); }
}

fn unknownCount() -> u32 {
  return 6 * (params.segments + 3);
}

// The first of the segments that an unknown shapes, and the one after the last.
fn segmentsOf(unknown: u32) -> vec2u {
  return vec2u(max(unknown / 6, 3) - 3, min(unknown / 6 + 1, params.segments));
}

@compute @workgroup_size(GROUP)
fn gatherVector(@builtin(global_invocation_index) unknown: u32) {
  if unknown >= unknownCount() { return; }
  var sum = 0.0;
  for (var segment = segmentsOf(unknown).x; segment < segmentsOf(unknown).y; segment++) {
    sum += segmentSums[segment][triangleIndex(BAND_WIDTH, unknown - 6 * segment)];
  }
  results[unknown] = sum;
}

// The band follows the vector among the results.
@compute @workgroup_size(GROUP)
fn gatherBand(@builtin(global_invocation_index) at: u32) {
  let row = at / BAND_WIDTH;
  if row >= unknownCount() { return; }
  let back = BAND_WIDTH - 1 - at % BAND_WIDTH;
  var sum = 0.0;
  for (var segment = segmentsOf(row).x; segment < segmentsOf(row).y; segment++) {
    let local = row - 6 * segment;
    if back <= local { sum += segmentSums[segment][triangleIndex(local, local - back)]; }
  }
  results[unknownCount() + at] = sum;
}

@compute @workgroup_size(TILE)
fn squareRuns(group: Group, @builtin(local_invocation_index) lane: u32) {
  let run = indexOf(group);
  if run >= params.runCount { return; }
  var sums = mat3x4f();
  for (var at = runStarts[run] + lane; at < runStarts[run + 1]; at += TILE) {
    let i = byPlane[at];
    let v = vec4f(rows[i].byPlane, rows[i].residual);
    sums += mat3x4f(v.xyyz * v.xxyx, v.zzww * v.yzxy, vec4f(v.w * v.zw, rows[i].support, 0));
  }
  for (var k = 0u; k < 3; k++) { writeColumns(lane, 4 * k, sums[k]); }
  workgroupBarrier();
  if lane < PLANE_SUMS { results[params.planesAt + PLANE_SUMS * run + lane] = columnSum(lane); }
}

// Each run's share of BᵀA · steps.
@compute @workgroup_size(TILE)
fn projectRuns(group: Group, @builtin(local_invocation_index) lane: u32) {
  let run = indexOf(group);
  if run >= params.runCount { return; }
  var sum = vec3f();
  for (var at = runStarts[run] + lane; at < runStarts[run + 1]; at += TILE) {
    sum += alongControls(byPlane[at]) * rows[byPlane[at]].byPlane;
  }
  writeColumns(lane, 0, vec4f(sum, 0));
  workgroupBarrier();
  if lane < 3 { results[3 * run + lane] = columnSum(lane); }
}

@compute @workgroup_size(GROUP)
fn changes(@builtin(global_invocation_index) i: u32) {
  if i < params.count { results[i] = alongControls(i) + alongPlane(i); }
}

@compute @workgroup_size(GROUP)
fn residuals(@builtin(global_invocation_index) i: u32) {
  if i < params.count { results[i] = rows[i].residual; }
}
