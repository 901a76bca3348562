#include <math.h>

// Voxel i spans i to i + 1.
static float trilinear(const float* volume, float x, float y, float z) {
  const float place[] = {x - 0.5f, y - 0.5f, z - 0.5f};
  const int sides[] = {SIZE_X, SIZE_Y, SIZE_Z};
  float sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    float weight = 1;
    long index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const float voxel = floorf(place[axis]) + ((corner >> axis) & 1);
      weight *= 1 - fabsf(place[axis] - voxel);
      index = index * sides[axis] + long(fminf(fmaxf(voxel, 0), sides[axis] - 1));
    }
    sum += weight * volume[index];
  }
  return sum;
}

static float integrate(const float* volume, const float* view, int column, int row) {
  const float sides[] = {SIZE_X, SIZE_Y, SIZE_Z};
  const float voxel_mm[] = {VOXEL_X, VOXEL_Y, VOXEL_Z};
  float source[3];  // in voxels, from the volume's corner
  float ray[3];     // in voxels, from the source to the pixel
  float squared_mm = 0;
  float enter = 0;  // as shares of the ray
  float leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const float mm = view[3 + axis] - view[axis] +
                     (column - 0.5f * (DETECTOR_X - 1)) * view[6 + axis] +
                     (row - 0.5f * (DETECTOR_Y - 1)) * view[9 + axis];
    squared_mm += mm * mm;
    source[axis] = view[axis] / voxel_mm[axis] + sides[axis] / 2;
    ray[axis] = mm / voxel_mm[axis];
    const float low_face = -source[axis] / ray[axis];
    const float high_face = (sides[axis] - source[axis]) / ray[axis];
    enter = fmaxf(enter, fminf(low_face, high_face));
    leave = fminf(leave, fmaxf(low_face, high_face));
  }

  const float ray_mm = sqrtf(squared_mm);
  const float step = float(STEP) * fminf(voxel_mm[0], fminf(voxel_mm[1], voxel_mm[2])) / ray_mm;
  float sum = 0;
  for (int i = 0; i * step < leave - enter; ++i) {
    const float length = fminf(step, leave - enter - i * step);
    const float t = enter + (i * step + length / 2);
    sum += length * trilinear(volume, source[0] + t * ray[0], source[1] + t * ray[1],
                              source[2] + t * ray[2]);
  }
  return sum * ray_mm;
}

extern "C" void kernel(const float* volume, const float* views, float* projections) {
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int view = 0; view < PROJECTIONS; ++view) {
    for (int row = 0; row < DETECTOR_Y; ++row) {
      float* pixels = projections + (long(view) * DETECTOR_Y + row) * DETECTOR_X;
      for (int column = 0; column < DETECTOR_X; ++column)
        pixels[column] = integrate(volume, views + 12 * view, column, row);
    }
  }
}
