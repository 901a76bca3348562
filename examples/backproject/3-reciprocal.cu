// The change: one fast reciprocal takes the place of three divisions.
// triptych: textures = ["views"]

extern "C" __global__ void kernel(cudaTextureObject_t views, const float* matrices, float* volume) {
  const int x = blockIdx.x * BLOCK_X + threadIdx.x;
  const int y = blockIdx.y * BLOCK_Y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= SIZE_X || y >= SIZE_Y) return;

  float sum = 0;
  for (int view = 0; view < PROJECTIONS; ++view) {
    const float* m = matrices + 12 * view;
    const float zoom = __fdividef(1, m[8] * x + m[9] * y + m[10] * z + m[11]);
    const float u = (m[0] * x + m[1] * y + m[2] * z + m[3]) * zoom;
    const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) * zoom;
    if (zoom <= 0 || u < 0 || u > DETECTOR_X || v < 0 || v > DETECTOR_Y) continue;
    sum += tex2DLayered<float>(views, u, v, view) * zoom * zoom;
  }
  volume[(size_t(z) * SIZE_Y + y) * SIZE_X + x] = sum;
}
