// The change: an upright detector sees a whole run in one column and at one distance, so only v
// changes along it. So this kernel is wrong with --tilt, and fails `verify`.
// triptych: textures = ["views"]
// triptych: threads = ["SIZE_X", "SIZE_Y", "ceil(SIZE_Z / RUN)"]
// triptych: defines = { RUN = [8, 4, 16] }

extern "C" __global__ void kernel(cudaTextureObject_t views, const float* matrices, float* volume) {
  const int x = blockIdx.x * BLOCK_X + threadIdx.x;
  const int y = blockIdx.y * BLOCK_Y + threadIdx.y;
  const int first_z = blockIdx.z * RUN;
  if (x >= SIZE_X || y >= SIZE_Y) return;

  float sums[RUN] = {};
  for (int view = 0; view < PROJECTIONS; ++view) {
    const float* m = matrices + 12 * view;
    const float zoom = __fdividef(1, m[8] * x + m[9] * y + m[11]);
    const float u = (m[0] * x + m[1] * y + m[3]) * zoom;
    if (zoom <= 0 || u < 0 || u > DETECTOR_X) continue;
    const float first_v = (m[4] * x + m[5] * y + m[6] * first_z + m[7]) * zoom;
#pragma unroll
    for (int i = 0; i < RUN; ++i) {
      const float v = first_v + i * m[6] * zoom;
      sums[i] +=
          tex2DLayered<float>(views, u, v, view) * (v >= 0 && v <= DETECTOR_Y ? zoom * zoom : 0);
    }
  }
#pragma unroll
  for (int i = 0; i < RUN; ++i) {
    if (first_z + i < SIZE_Z) volume[(size_t(first_z + i) * SIZE_Y + y) * SIZE_X + x] = sums[i];
  }
}
