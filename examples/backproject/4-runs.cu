// The change: a thread takes a run of voxels along z, which share the loads of each matrix.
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
#pragma unroll
    for (int i = 0; i < RUN; ++i) {
      const int z = first_z + i;
      const float zoom = __fdividef(1, m[8] * x + m[9] * y + m[10] * z + m[11]);
      const float u = (m[0] * x + m[1] * y + m[2] * z + m[3]) * zoom;
      const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) * zoom;
      const bool is_seen = zoom > 0 && u >= 0 && u <= DETECTOR_X && v >= 0 && v <= DETECTOR_Y;
      sums[i] += tex2DLayered<float>(views, u, v, view) * (is_seen ? zoom * zoom : 0);
    }
  }
#pragma unroll
  for (int i = 0; i < RUN; ++i) {
    if (first_z + i < SIZE_Z) volume[(size_t(first_z + i) * SIZE_Y + y) * SIZE_X + x] = sums[i];
  }
}
