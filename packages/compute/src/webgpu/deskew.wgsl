struct Params {
  count: u32,
  lastSegment: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read> returns: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> placed: array<vec4f>;

@compute @workgroup_size(GROUP)
fn deskew(@builtin(global_invocation_index) i: u32) {
  if i >= params.count { return; }
  let at = seek(returns[i].w, 0, params.lastSegment);
  placed[i] = vec4f(at.segment.origin + (at.offset + turn(at.rotation, returns[i].xyz)), 1);
}
