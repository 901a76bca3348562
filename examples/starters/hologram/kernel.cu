extern "C" __global__ void kernel(const float* waves, const float* drives, float* phase) {
  const int x = blockIdx.x * BLOCK_X + threadIdx.x;
  const int y = blockIdx.y * BLOCK_Y + threadIdx.y;
  if (x >= SLM_X || y >= SLM_Y) return;

  const float u = x - 0.5f * (SLM_X - 1);
  const float v = y - 0.5f * (SLM_Y - 1);
  float re = 0;
  float im = 0;
  for (int trap = 0; trap < TRAP_COUNT; ++trap) {
    const float turns =
        waves[3 * trap] * u + waves[3 * trap + 1] * v + waves[3 * trap + 2] * (u * u + v * v);
    const float angle = 6.2831853f * (turns - floorf(turns));
    const float cosine = cosf(angle);
    const float sine = sinf(angle);
    re += drives[2 * trap] * cosine - drives[2 * trap + 1] * sine;
    im += drives[2 * trap] * sine + drives[2 * trap + 1] * cosine;
  }
  phase[y * SLM_X + x] = atan2f(im, re);
}
