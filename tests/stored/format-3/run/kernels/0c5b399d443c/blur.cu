// A block copies its tile and a border into shared memory. Each thread then blurs ROWS pixels.
constexpr int kSide = 2 * RADIUS + 1;
constexpr int kTileWidth = BLOCK_X + 2 * RADIUS;
constexpr int kTileHeight = BLOCK_Y * ROWS + 2 * RADIUS;

extern "C" __global__ void kernel(const float* image, float* blurred) {
  __shared__ float tile[kTileHeight][kTileWidth];
  const int left = blockIdx.x * BLOCK_X;
  const int top = blockIdx.y * BLOCK_Y * ROWS;
  for (int row = threadIdx.y; row < kTileHeight; row += BLOCK_Y) {
    const int y = min(max(top + row - RADIUS, 0), HEIGHT - 1);
    for (int column = threadIdx.x; column < kTileWidth; column += BLOCK_X) {
      tile[row][column] = image[y * WIDTH + min(max(left + column - RADIUS, 0), WIDTH - 1)];
    }
  }
  __syncthreads();

  const int column = threadIdx.x;
  for (int i = 0; i < ROWS; ++i) {
    const int row = threadIdx.y * ROWS + i;
    float sum = 0;
    for (int dy = 0; dy < kSide; ++dy) {
      for (int dx = 0; dx < kSide; ++dx) sum += tile[row + dy][column + dx];
    }
    if (left + column < WIDTH && top + row < HEIGHT)
      blurred[(top + row) * WIDTH + left + column] = sum / (kSide * kSide);
  }
}
