// Point-to-plane sums, packed as sums.ts reads them.

// After its derivatives, a row of the tile holds these.
const DISTANCE = 0u;
const MATCHED = 1u;
const INLIER = 2u;
const ROOT_WEIGHT = 3u;
const SUPPORT = 4u;
const TOTALS = array(vec2u(MATCHED), vec2u(INLIER), vec2u(ROOT_WEIGHT), vec2u(DISTANCE), vec2u(SUPPORT, INLIER));

fn sumCount(unknowns: u32) -> u32 {
  return triangleIndex(unknowns, unknowns) + 5;
}

// The whole workgroup must call it.
fn sumTile(thread: u32, hit: Match, derivatives: mat4x3f, unknowns: u32) {
  let lane = thread % TILE;
  let squaredCutoff = params.cutoff * params.cutoff;
  let closeness = select(0, max(0, 1 - hit.distance * hit.distance / squaredCutoff), hit.hasPlane);
  let root = closeness / (1 + ROUGHNESS_PENALTY * hit.roughness / squaredCutoff);
  let row = &tile[lane];
  for (var k = 0u; k < unknowns; k++) { row[k] = select(0, root * derivatives[k / 3][k % 3], closeness > 0); }
  row[unknowns + DISTANCE] = root * hit.distance;
  row[unknowns + MATCHED] = f32(hit.hasPlane);
  row[unknowns + INLIER] = f32(closeness > 0);
  row[unknowns + ROOT_WEIGHT] = root;
  row[unknowns + SUPPORT] = closeness * closeness * closeness;
  workgroupBarrier();

  let firstTotal = triangleIndex(unknowns, unknowns);
  for (var k = lane; k < sumCount(unknowns); k += TILE) {
    var columns = triangleElement(k);
    if k >= firstTotal { columns = unknowns + TOTALS[k - firstTotal]; }
    tiles[thread / TILE].sums[k] = productSum(columns);
  }
}

@compute @workgroup_size(TILE)
fn sumSweepTiles(@builtin(global_invocation_index) thread: u32) {
  let placed = place(thread);
  let hit = matchOf(thread, placed);
  let moment = cross(placed.arm, hit.normal);
  let early = 1 - placed.at.fraction;
  let relative = placed.at.rescale * multiply(placed.at.segment.rotation, conjugate(placed.at.rotation));
  let shift = early * hit.normal;
  let twist = early * (relative.w * moment + cross(relative.xyz, moment));
  // Nudging both poses alike moves the sweep rigidly, which gives the later pose's share.
  sumTile(thread, hit, mat4x3f(shift, twist, hit.normal - shift, moment - twist), SWEEP_UNKNOWNS);
}

@compute @workgroup_size(TILE)
fn sumMountTiles(@builtin(global_invocation_index) thread: u32) {
  let placed = place(thread);
  let hit = matchOf(thread, placed);
  let at = placed.at;
  let normal = turn(conjugate(at.rotation), hit.normal);
  let spin = 2 * at.rescale * multiply(at.segment.change, conjugate(at.rotation)).xyz;
  let speed = dot(hit.normal, at.segment.shift + cross(spin, placed.arm)) * at.segment.perSecond;
  let clock = vec3f(speed, speed * placed.time, 0);
  sumTile(thread, hit, mat4x3f(normal, cross(placed.mountArm, normal), clock, vec3f()), MOUNT_UNKNOWNS);
}

// A workgroup adds up the tiles of one run.
@compute @workgroup_size(MAX_SUMS)
fn sumRuns(@builtin(workgroup_index) group: u32, @builtin(local_invocation_index) k: u32) {
  let length = sumCount(params.unknowns);
  if k >= length { return; }
  let run = params.firstRun + group;
  let first = runs[run].firstTile;
  let end = first + (runs[run].count + TILE - 1) / TILE;
  var sum = 0.0;
  for (var at = first; at < end; at++) { sum += tiles[at].sums[k]; }
  results.values[run * length + k] = bitcast<u32>(sum);
}
