// The simple back-projection kernels, and the arguments of all. Each adds one pass's views.
#pragma once

#include "algorithms/backproject/cuda/images.cuh"
#include "algorithms/backproject/runs.hpp"

namespace triptych::backproject {

// A volume [z][y][x] in ordinary memory.
struct LinearVoxels {
  float* voxels;
  int3 size;

  [[nodiscard]] __device__ float load(int x, int y, int z) const { return voxels[index(x, y, z)]; }
  __device__ void store(int x, int y, int z, float value) const { voxels[index(x, y, z)] = value; }

  [[nodiscard]] __device__ std::size_t index(int x, int y, int z) const {
    return (static_cast<std::size_t>(z) * size.y + y) * size.x + x;
  }
};

// A volume in a 3D texture's own memory.
struct SurfaceVoxels {
  cudaSurfaceObject_t surface;
  int3 size;

  [[nodiscard]] __device__ float load(int x, int y, int z) const {
    return surf3Dread<float>(surface, x * sizeof(float), y, z);
  }
  __device__ void store(int x, int y, int z, float value) const {
    surf3Dwrite(value, surface, x * sizeof(float), y, z);
  }

  // Four voxels along x, from a multiple of four on.
  [[nodiscard]] __device__ float4 load_four(int x, int y, int z) const {
    return surf3Dread<float4>(surface, x * sizeof(float), y, z);
  }
  __device__ void store_four(int x, int y, int z, float4 values) const {
    surf3Dwrite(values, surface, x * sizeof(float), y, z);
  }
};

// A Pass as a kernel's argument, which puts its matrices in constant memory.
struct KernelPass {
  ViewMatrix views[kMaxViewsPerPass];  // NOLINT(*-c-arrays): kernels cannot index a std::array.
  int count;
  int first_image;
  float lowest;
  Lookup lookup;
  ThreadOrder order;
};

// Unlike fmaxf, it lets a NaN through to the check.
inline __device__ float at_least(float lowest, float value) {
  return value < lowest ? lowest : value;
}

// A thread for each voxel, and the whole matrix product for each view. Works for any geometry and
// volume shape.
template <class Images, class Voxels>
__global__ void add_to_voxels(Images images, Voxels volume, KernelPass pass) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= volume.size.x || y >= volume.size.y) return;

  const float old = volume.load(x, y, z);
  float sum = 0;
  for (int view = 0; view < pass.count; ++view) {
    const ViewMatrix matrix = pass.views[view];
    const Tap tap = pass.lookup.tap(matrix.at(x, y, z));
    sum += tap.weight * images.sample(tap, pass.first_image + view);
  }
  volume.store(x, y, z, at_least(pass.lowest, old + images.format.unit() * sum));
}

// A thread for each line along z, for one view. Only the product's z term changes on the way.
template <class Images, class Voxels>
__global__ void add_to_lines(Images images, Voxels volume, KernelPass pass) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= volume.size.x || y >= volume.size.y) return;

  const ViewMatrix matrix = pass.views[0];
  const Vec3f first = matrix.at(x, y, 0);
  for (int z = 0; z < volume.size.z; ++z) {
    const Tap tap = pass.lookup.tap(first + static_cast<float>(z) * matrix.per_z);
    const float gain = images.format.unit() * tap.weight * images.sample(tap, pass.first_image);
    volume.store(x, y, z, at_least(pass.lowest, volume.load(x, y, z) + gain));
  }
}

}  // namespace triptych::backproject
