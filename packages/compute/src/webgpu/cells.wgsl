fn cellOf(position: vec3f, perMetre: f32) -> vec3i {
  return vec3i(floor(position * perMetre));
}

fn hashOf(cell: vec3i) -> u32 {
  return u32(cell.x + cell.y * CELL_HASH_Y + cell.z * CELL_HASH_Z);
}
