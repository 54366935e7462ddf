// Voxel centroids. A hash table finds each voxel's first point, and the centroids are written out in their order.

struct Params {
  count: u32,
  mask: u32,
  perMetre: f32,
  centreX: f32,
  centreY: f32,
  centreZ: f32,
  radius: f32,
}

// A voxel's later points: their weight, and their weighted offsets from the first as 64-bit integers.
struct Moments {
  weight: atomic<u32>,
  low: array<atomic<u32>, 3>,
  high: array<atomic<u32>, 3>,
}

struct Tally {
  total: u32,
  groups: array<u32>,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> points: array<vec4f>;
// The complement of a point's index, so that zero is an empty slot and the greatest value is the first point.
@group(0) @binding(1) var<storage, read_write> slots: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> slotOf: array<u32>;
@group(0) @binding(3) var<storage, read_write> moments: array<Moments>;
@group(0) @binding(4) var<storage, read_write> tally: Tally;
@group(0) @binding(5) var<storage, read_write> kept: array<vec4f>;

const NONE = 0xffffffffu;
// The finest steps across a voxel for which one weighted offset fits an i32.
const STEPS = f32(0x7fffffff / (MAX_VOXEL_WEIGHT + 1));

var<workgroup> counted: atomic<u32>;
var<workgroup> firsts: array<atomic<u32>, GROUP / 32>;

@compute @workgroup_size(GROUP)
fn claim(@builtin(global_invocation_index) i: u32) {
  if i >= params.count { return; }
  let position = points[i].xyz;
  let fromCentre = position - vec3f(params.centreX, params.centreY, params.centreZ);
  if dot(fromCentre, fromCentre) > params.radius * params.radius {
    slotOf[i] = NONE;
    return;
  }
  let voxel = cellOf(position, params.perMetre);
  let hash = hashOf(voxel) * SLOT_HASH;
  var slot = (hash ^ (hash >> 15)) & params.mask;
  loop {
    let holder = atomicLoad(&slots[slot]);
    if holder == 0 {
      if atomicCompareExchangeWeak(&slots[slot], 0, ~i).exchanged { break; }
    } else if all(cellOf(points[~holder].xyz, params.perMetre) == voxel) {
      if ~i > holder { atomicMax(&slots[slot], ~i); }
      break;
    } else {
      slot = (slot + 1) & params.mask;
    }
  }
  slotOf[i] = slot;
}

fn firstOf(i: u32) -> u32 {
  if i >= params.count || slotOf[i] == NONE { return NONE; }
  return ~atomicLoad(&slots[slotOf[i]]);
}

@compute @workgroup_size(GROUP)
fn countFirsts(@builtin(global_invocation_index) i: u32) {
  if firstOf(i) == i { atomicAdd(&counted, 1); }
  workgroupBarrier();
  if i % GROUP == 0 && i < params.count { tally.groups[i / GROUP] = atomicLoad(&counted); }
}

// How many voxels begin before point i. The whole workgroup must call it.
fn rankOf(i: u32, isFirst: bool) -> u32 {
  let lane = i % GROUP;
  var earlier = 0u;
  for (var group = lane; group < i / GROUP; group += GROUP) { earlier += tally.groups[group]; }
  if earlier > 0 { atomicAdd(&counted, earlier); }
  let bit = 1u << (lane % 32);
  if isFirst { atomicOr(&firsts[lane / 32], bit); }
  workgroupBarrier();
  var rank = atomicLoad(&counted) + countOneBits(atomicLoad(&firsts[lane / 32]) & (bit - 1));
  for (var word = 0u; word < lane / 32; word++) { rank += countOneBits(atomicLoad(&firsts[word])); }
  if i == params.count - 1 { tally.total = rank + u32(isFirst); }
  return rank;
}

@compute @workgroup_size(GROUP)
fn addMoments(@builtin(global_invocation_index) i: u32) {
  let first = firstOf(i);
  if first == NONE || first == i { return; }
  let weight = i32(points[i].w);
  let terms = weight * vec3i(round((points[i].xyz - points[first].xyz) * (params.perMetre * STEPS)));
  atomicAdd(&moments[first].weight, u32(weight));
  for (var k = 0; k < 3; k++) {
    let before = atomicAdd(&moments[first].low[k], u32(terms[k]));
    let carry = u32(before + u32(terms[k]) < before) - u32(terms[k] < 0);
    if carry != 0 { atomicAdd(&moments[first].high[k], carry); }
  }
}

@compute @workgroup_size(GROUP)
fn keepCentroids(@builtin(global_invocation_index) i: u32) {
  let isFirst = firstOf(i) == i;
  let rank = rankOf(i, isFirst);
  if !isFirst { return; }
  var sum: vec3f;
  for (var k = 0; k < 3; k++) {
    let low = atomicLoad(&moments[i].low[k]);
    sum[k] = f32(i32(atomicLoad(&moments[i].high[k]) + (low >> 31))) * 0x1p32 + f32(i32(low));
  }
  let weight = points[i].w + f32(atomicLoad(&moments[i].weight));
  kept[rank] = vec4f(points[i].xyz + sum / (weight * params.perMetre * STEPS), min(weight, MAX_VOXEL_WEIGHT));
}
