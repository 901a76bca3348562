// The start: a thread for each voxel, which blends four pixels from memory for each view.
// `triptych new backproject FILE` describes the arrays.

__device__ float pixel_at(const float* views, int view, int column, int row) {
  column = min(max(column, 0), DETECTOR_X - 1);
  row = min(max(row, 0), DETECTOR_Y - 1);
  return views[(size_t(view) * DETECTOR_Y + row) * DETECTOR_X + column];
}

__device__ float bilinear(const float* views, int view, float u, float v) {
  const int left = int(floorf(u - 0.5f));
  const int top = int(floorf(v - 0.5f));
  const float across = u - 0.5f - left;
  const float down = v - 0.5f - top;
  float sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const int right = corner % 2;
    const int below = corner / 2;
    const float weight = (right == 1 ? across : 1 - across) * (below == 1 ? down : 1 - down);
    sum += weight * pixel_at(views, view, left + right, top + below);
  }
  return sum;
}

extern "C" __global__ void kernel(const float* views, const float* matrices, float* volume) {
  const int x = blockIdx.x * BLOCK_X + threadIdx.x;
  const int y = blockIdx.y * BLOCK_Y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= SIZE_X || y >= SIZE_Y) return;

  float sum = 0;
  for (int view = 0; view < PROJECTIONS; ++view) {
    const float* m = matrices + 12 * view;
    const float t = m[8] * x + m[9] * y + m[10] * z + m[11];
    const float u = (m[0] * x + m[1] * y + m[2] * z + m[3]) / t;
    const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) / t;
    if (t <= 0 || u < 0 || u > DETECTOR_X || v < 0 || v > DETECTOR_Y) continue;
    sum += bilinear(views, view, u, v) / (t * t);
  }
  volume[(size_t(z) * SIZE_Y + y) * SIZE_X + x] = sum;
}
