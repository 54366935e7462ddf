// Sums in a fixed order: each thread of a workgroup writes a row, and after a barrier each sum has one owner.

// Odd, so that the threads write to different memory banks.
const TILE_COLUMNS = BAND_WIDTH + 1;

var<workgroup> tile: array<array<f32, TILE_COLUMNS>, TILE>;

fn columnSum(column: u32) -> f32 {
  var sum = 0.0;
  for (var row = 0; row < TILE; row++) { sum += tile[row][column]; }
  return sum;
}

fn productSum(columns: vec2u) -> f32 {
  var sum = 0.0;
  for (var row = 0; row < TILE; row++) { sum += tile[row][columns.x] * tile[row][columns.y]; }
  return sum;
}

// Where an element of a lower triangle lies when that is packed by rows.
fn triangleIndex(row: u32, column: u32) -> u32 {
  return row * (row + 1) / 2 + column;
}

fn triangleElement(index: u32) -> vec2u {
  let row = u32(sqrt(f32(2 * index + 1)) - 0.5);
  return vec2u(row, index - triangleIndex(row, 0));
}
