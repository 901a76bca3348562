// A block computes a tile of C, from strips of A and B that pass through shared memory DEPTH steps
// at a time. Each thread keeps ROWS x COLUMNS sums in registers.
constexpr int kThreads = BLOCK_X * BLOCK_Y;
constexpr int kTileWidth = BLOCK_X * COLUMNS;
constexpr int kTileHeight = BLOCK_Y * ROWS;

// A thread's columns lie side by side, or else alternate with those of the other threads.
__device__ int column_of(int j) {
  return INTERLEAVED ? threadIdx.x + j * BLOCK_X : threadIdx.x * COLUMNS + j;
}

extern "C" __global__ __launch_bounds__(kThreads) void kernel(const float* __restrict__ a,
                                                              const float* __restrict__ b,
                                                              float* __restrict__ c) {
  __shared__ __align__(16) float a_strip[DEPTH][kTileHeight + PADDING];
  __shared__ __align__(16) float b_strip[DEPTH][kTileWidth];
  const int rank = threadIdx.y * BLOCK_X + threadIdx.x;
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;

  float sums[ROWS][COLUMNS] = {};
  for (int start = 0; start < N; start += DEPTH) {
    for (int i = rank; i < kTileHeight * DEPTH; i += kThreads)
      a_strip[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * N + start + i % DEPTH];
    for (int i = rank; i < DEPTH * kTileWidth; i += kThreads)
      b_strip[i / kTileWidth][i % kTileWidth] =
          b[(start + i / kTileWidth) * N + left + i % kTileWidth];
    __syncthreads();
#pragma unroll 8
    for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
      for (int i = 0; i < ROWS; ++i) {
#pragma unroll
        for (int j = 0; j < COLUMNS; ++j)
          sums[i][j] += a_strip[k][threadIdx.y * ROWS + i] * b_strip[k][column_of(j)];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
#pragma unroll
    for (int j = 0; j < COLUMNS; ++j)
      c[(top + threadIdx.y * ROWS + i) * N + left + column_of(j)] = sums[i][j];
  }
}
