// Matches returns with a map. A workgroup takes one tile of a run of returns, and a thread one return.

struct Params {
  mask: u32,
  radius: f32,
  perMetre: f32,
  leastNeighbours: u32,
  // The slab whose queries this map answers.
  axis: u32,
  slabFrom: f32,
  slabTo: f32,
  reach: f32,
  cutoff: f32,
  lastSegment: u32,
  unknowns: u32,
  // The runs of this batch.
  firstRun: u32,
  endRun: u32,
  // How many threads search for each return.
  team: u32,
}

// Consecutive returns of one trial.
struct Run {
  rotation: vec4f,
  translation: vec3f,
  timeOffset: f32,
  timeDrift: f32,
  first: u32,
  count: u32,
  firstTile: u32,
}

struct Tile {
  nearest: array<u32, TILE>,
  sums: array<f32, MAX_SUMS>,
}

struct Results {
  planesFitted: atomic<u32>,
  // Returns whose plane the host has yet to settle. While there are any, the values are void.
  undecided: atomic<u32>,
  values: array<u32>,
}

var<immediate> params: Params;
@group(0) @binding(4) var<storage, read> returns: array<vec4f>;
@group(0) @binding(5) var<storage, read> runs: array<Run>;
@group(0) @binding(6) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(7) var<storage, read_write> results: Results;

const NONE = 0xffffffffu;

struct Placed {
  // Among the returns, or NONE past the end of the run.
  index: u32,
  time: f32,
  at: Instant,
  // From the mount along the carrier's axes, and from the carrier along the map's.
  mountArm: vec3f,
  arm: vec3f,
}

fn place(thread: u32) -> Placed {
  var low = params.firstRun;
  for (var high = params.endRun; high - low > 1;) {
    let middle = (low + high) / 2;
    if runs[middle].firstTile <= thread / TILE { low = middle; } else { high = middle; }
  }
  let run = runs[low];
  let along = thread - TILE * run.firstTile;
  let point = returns[run.first + min(along, run.count - 1)];
  let at = seek(point.w, run.timeOffset + run.timeDrift * point.w, params.lastSegment);
  let mountArm = turn(run.rotation, point.xyz);
  let index = select(NONE, run.first + along, along < run.count);
  return Placed(index, point.w, at, mountArm, turn(at.rotation, mountArm + run.translation));
}

var<workgroup> nearestOf: array<Neighbour, TILE>;

// The first return to reach a map point fits its plane.
@compute @workgroup_size(TILE)
fn findNearest(@builtin(global_invocation_index) member: u32) {
  let thread = member / params.team;
  let share = member % params.team;
  let placed = place(thread);
  let query = placed.at.segment.origin + (placed.at.offset + placed.arm);
  let isAsked = placed.index != NONE && query[params.axis] >= params.slabFrom && query[params.axis] < params.slabTo;
  var nearest = Neighbour(params.reach * params.reach, NONE, NONE);
  if isAsked && searchShare(query, params.reach, 1, share, params.team) == 1 { nearest = found[0]; }
  nearestOf[member % TILE] = nearest;
  workgroupBarrier();
  if share > 0 { return; }
  for (var k = 1u; k < params.team; k++) {
    if precedes(nearestOf[member % TILE + k], nearest) { nearest = nearestOf[member % TILE + k]; }
  }
  let slot = nearest.slot;
  tiles[thread / TILE].nearest[thread % TILE] = slot;
  if slot == NONE || atomicLoad(&planes[slot].state) != UNVISITED { return; }
  if atomicMax(&planes[slot].state, CLAIMED) != UNVISITED { return; }
  atomicStore(&planes[slot].state, fitPlane(slot));
  atomicAdd(&results.planesFitted, 1);
}

struct Match {
  slot: u32,
  hasPlane: bool,
  normal: vec3f,
  distance: f32,
  roughness: f32,
}

fn matchOf(thread: u32, placed: Placed) -> Match {
  let slot = tiles[thread / TILE].nearest[thread % TILE];
  var state: u32 = ROUGH;
  if slot != NONE { state = atomicLoad(&planes[slot].state); }
  if state == UNDECIDED { atomicAdd(&results.undecided, 1); }
  if state != PLANAR { return Match(slot, false, vec3f(), 0, 0); }
  // The two large terms cancel first, so that distances stay exact far from the map's origin.
  let offset = (placed.at.segment.origin - sorted[slot].position) + (placed.at.offset + placed.arm);
  let normal = planes[slot].normal;
  return Match(slot, true, normal, dot(normal, offset) - planes[slot].offset, planes[slot].roughness);
}

// Five values for each return: its nearest map point, the normal and the distance.
@compute @workgroup_size(TILE)
fn reportMatches(@builtin(global_invocation_index) thread: u32) {
  let placed = place(thread);
  if placed.index == NONE { return; }
  let hit = matchOf(thread, placed);
  let at = 5 * placed.index;
  results.values[at] = NONE;
  if hit.slot != NONE { results.values[at] = sorted[hit.slot].index; }
  let plane = bitcast<vec4u>(vec4f(hit.normal, hit.distance));
  for (var k = 0u; k < 4; k++) { results.values[at + 1 + k] = plane[k]; }
}
