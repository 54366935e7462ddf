// The motion from one pose of a path to the next. Each `Rest` is what rounding to f32 took from the field before it.
struct Segment {
  origin: vec3f,
  time: f32,
  originRest: vec3f,
  timeRest: f32,
  shift: vec3f,
  perSecond: f32,
  rotation: vec4f,
  change: vec4f,
}

// A path's pose at one time.
struct Instant {
  segment: Segment,
  fraction: f32,
  // From the segment's origin.
  offset: vec3f,
  rotation: vec4f,
  // The reciprocal of the blended quaternion's length.
  rescale: f32,
}

@group(0) @binding(3) var<storage, read> path: array<Segment>;

// The delay is kept apart from the time, as f32 would round a small one away late in a recording.
fn seek(time: f32, delay: f32, lastSegment: u32) -> Instant {
  let position = (time - path[0].time + delay) * path[0].perSecond;
  let segment = path[u32(clamp(position, 0, f32(lastSegment)))];
  let fraction = ((time - segment.time) + (delay - segment.timeRest)) * segment.perSecond;
  let blend = segment.rotation + fraction * segment.change;
  let rescale = inverseSqrt(dot(blend, blend));
  return Instant(segment, fraction, segment.originRest + fraction * segment.shift, rescale * blend, rescale);
}

fn turn(q: vec4f, v: vec3f) -> vec3f {
  let twice = 2 * cross(q.xyz, v);
  return v + q.w * twice + cross(q.xyz, twice);
}

fn conjugate(q: vec4f) -> vec4f {
  return vec4f(-q.xyz, q.w);
}

fn multiply(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}
