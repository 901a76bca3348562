#version 450
// A work group copies its tile and a border into shared memory. Each invocation then blurs ROWS
// pixels.
layout(local_size_x = BLOCK_X, local_size_y = BLOCK_Y) in;
layout(std430, binding = 0) readonly buffer Image { float image[]; };
layout(std430, binding = 1) writeonly buffer Blurred { float blurred[]; };

const int kSide = 2 * RADIUS + 1;
const int kTileWidth = BLOCK_X + 2 * RADIUS;
const int kTileHeight = BLOCK_Y * ROWS + 2 * RADIUS;
shared float tile[kTileHeight][kTileWidth];

void main() {
  ivec2 own = ivec2(gl_LocalInvocationID.xy);
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(BLOCK_X, BLOCK_Y * ROWS);
  for (int row = own.y; row < kTileHeight; row += BLOCK_Y) {
    for (int column = own.x; column < kTileWidth; column += BLOCK_X) {
      ivec2 at = clamp(corner + ivec2(column, row) - RADIUS, ivec2(0), ivec2(WIDTH, HEIGHT) - 1);
      tile[row][column] = image[at.y * WIDTH + at.x];
    }
  }
  barrier();

  for (int i = 0; i < ROWS; ++i) {
    int row = own.y * ROWS + i;
    float sum = 0;
    for (int dy = 0; dy < kSide; ++dy) {
      for (int dx = 0; dx < kSide; ++dx) sum += tile[row + dy][own.x + dx];
    }
    ivec2 at = corner + ivec2(own.x, row);
    if (at.x < WIDTH && at.y < HEIGHT) blurred[at.y * WIDTH + at.x] = sum / (kSide * kSide);
  }
}
