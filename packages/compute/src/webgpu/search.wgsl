// Neighbours in a map. The shader's parameters give the grid's `mask`, `radius` and `perMetre`.

@group(0) @binding(0) var<storage, read> buckets: array<vec2u>;
@group(0) @binding(1) var<storage, read> sorted: array<MapPoint>;
@group(0) @binding(2) var<storage, read_write> planes: array<LocalPlane>;

// A search mostly waits for memory, so it asks for several points before it looks at any.
const AT_ONCE = 4u;

struct Neighbour {
  squaredDistance: f32,
  index: u32,
  slot: u32,
}

var<private> found: array<Neighbour, NEIGHBOURS>;

fn precedes(a: Neighbour, b: Neighbour) -> bool {
  return (a.squaredDistance < b.squaredDistance) | ((a.squaredDistance == b.squaredDistance) & (a.index < b.index));
}

// Puts a candidate in order among those found, in place of the one at `last`.
fn insert(candidate: Neighbour, last: u32) {
  var to = last;
  for (; to > 0 && precedes(candidate, found[to - 1]); to--) { found[to] = found[to - 1]; }
  found[to] = candidate;
}

// Fills `found` with the points nearest the query and closer than `reach`, nearest first and the lowest of equals
// first. Returns how many there are.
fn search(query: vec3f, reach: f32, wanted: u32) -> u32 {
  return searchShare(query, reach, wanted, 0, 1);
}

// The same in only one of so many shares of the cells around the query.
fn searchShare(query: vec3f, reach: f32, wanted: u32, share: u32, shares: u32) -> u32 {
  let home = cellOf(query, params.perMetre);
  let within = query * params.perMetre - vec3f(home);
  let nearSide = select(vec3i(1), vec3i(-1), within < vec3f(0.5));
  let nearGap = min(within, 1 - within) * params.radius;
  var count = 0u;
  var bound = Neighbour(reach * reach, 0, 0);
  // Along each axis the query's own cell comes first and then the nearer one, so the bound soon rules the rest out.
  for (var cell = i32(share); cell < 27; cell += i32(shares)) {
    let order = vec3i(cell % 3, cell / 3 % 3, cell / 9);
    let isFar = order == vec3i(2);
    let side = select(order, vec3i(-1), isFar);
    let gap = select(vec3f(order) * nearGap, params.radius - nearGap, isFar);
    if dot(gap, gap) > bound.squaredDistance { continue; }
    let bucket = buckets[hashOf(home + side * nearSide) & params.mask];
    for (var first = bucket.x; first < bucket.y; first += AT_ONCE) {
      var points: array<MapPoint, AT_ONCE>;
      for (var k = 0u; k < AT_ONCE; k++) { points[k] = sorted[min(first + k, bucket.y - 1)]; }
      for (var k = 0u; k < AT_ONCE; k++) {
        let d = points[k].position - query;
        let candidate = Neighbour(fma(d.x, d.x, fma(d.y, d.y, d.z * d.z)), points[k].index, first + k);
        if (first + k < bucket.y) & precedes(candidate, bound) {
          count = min(count + 1, wanted);
          insert(candidate, count - 1);
          if count == wanted { bound = found[wanted - 1]; }
        }
      }
    }
  }
  return count;
}

// Position and weight of one of the neighbours found.
fn neighbour(n: u32) -> vec4f {
  return vec4f(sorted[found[n].slot].position, planes[found[n].slot].weight);
}
