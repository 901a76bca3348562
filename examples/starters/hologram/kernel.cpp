#include <math.h>

static float phase_at(int x, int y, const float* waves, const float* drives) {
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
  return atan2f(im, re);
}

extern "C" void kernel(const float* waves, const float* drives, float* phase) {
#pragma omp parallel for
  for (int y = 0; y < SLM_Y; ++y) {
    for (int x = 0; x < SLM_X; ++x) phase[y * SLM_X + x] = phase_at(x, y, waves, drives);
  }
}
