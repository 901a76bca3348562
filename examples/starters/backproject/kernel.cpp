#include <math.h>

static int clamp(int index, int last) {
  return index < 0 ? 0 : index > last ? last : index;
}

static float pixel_at(const float* views, int view, int column, int row) {
  column = clamp(column, DETECTOR_X - 1);
  row = clamp(row, DETECTOR_Y - 1);
  return views[(long(view) * DETECTOR_Y + row) * DETECTOR_X + column];
}

static float bilinear(const float* views, int view, float u, float v) {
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

static float voxel_at(int x, int y, int z, const float* views, const float* matrices) {
  float sum = 0;
  for (int view = 0; view < PROJECTIONS; ++view) {
    const float* m = matrices + 12 * view;
    const float t = m[8] * x + m[9] * y + m[10] * z + m[11];
    const float u = (m[0] * x + m[1] * y + m[2] * z + m[3]) / t;
    const float v = (m[4] * x + m[5] * y + m[6] * z + m[7]) / t;
    if (t <= 0 || u < 0 || u > DETECTOR_X || v < 0 || v > DETECTOR_Y) continue;
    sum += bilinear(views, view, u, v) / (t * t);
  }
  return sum;
}

extern "C" void kernel(const float* views, const float* matrices, float* volume) {
#pragma omp parallel for collapse(2)
  for (int z = 0; z < SIZE_Z; ++z) {
    for (int y = 0; y < SIZE_Y; ++y) {
      float* line = volume + (long(z) * SIZE_Y + y) * SIZE_X;
      for (int x = 0; x < SIZE_X; ++x) line[x] = voxel_at(x, y, z, views, matrices);
    }
  }
}
