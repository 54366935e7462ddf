// One point's weighted residual and derivatives.
struct Row {
  byControls: array<vec4f, BAND_WIDTH / 4>,
  byPlane: vec3f,
  residual: f32,
  support: f32,
  segment: u32,
  plane: u32,
}
