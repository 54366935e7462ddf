// A map's points lie bucket by bucket, each in a slot. Atomics choose the slots, so no result may depend on them.
struct MapPoint {
  position: vec3f,
  index: u32,
}

// The plane of the point in the same slot.
struct LocalPlane {
  normal: vec3f,
  offset: f32,
  roughness: f32,
  weight: f32,
  state: atomic<u32>,
}
