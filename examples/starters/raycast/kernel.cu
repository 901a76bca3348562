// This comment makes the volume a texture, which filters it:
// triptych: textures = ["volume"]

__device__ float integrate(cudaTextureObject_t volume, const float* view, int column, int row) {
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
    sum += length * tex3D<float>(volume, source[0] + t * ray[0], source[1] + t * ray[1],
                                 source[2] + t * ray[2]);
  }
  return sum * ray_mm;
}

extern "C" __global__ void kernel(cudaTextureObject_t volume, const float* views,
                                  float* projections) {
  const int column = blockIdx.x * BLOCK_X + threadIdx.x;
  const int row = blockIdx.y * BLOCK_Y + threadIdx.y;
  const int view = blockIdx.z;
  if (column >= DETECTOR_X || row >= DETECTOR_Y) return;
  projections[(size_t(view) * DETECTOR_Y + row) * DETECTOR_X + column] =
      integrate(volume, views + 12 * view, column, row);
}
