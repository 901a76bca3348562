// The back-projection kernels, from the publication's to ours. Each adds one pass's views.
#pragma once

#include "algorithms/backproject/cuda/images.cuh"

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
};

// A Pass as a kernel's argument, which puts its matrices in constant memory.
struct KernelPass {
  ViewMatrix views[kViewsPerPass];  // NOLINT(*-c-arrays): kernels cannot index a std::array.
  int count;
  int first_image;
  float lowest;
  Lookup lookup;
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

// The voxels of one line, a slice at a time, or a slice and its mirror image.
template <class Voxels, class Value>
struct LineOf {
  static constexpr bool kMirrored = std::is_same_v<Value, ct::Mirrored>;
  static constexpr int kRun = kMirrored ? kRunLength / 2 : kRunLength;

  static __host__ __device__ int slices(int depth) { return kMirrored ? (depth + 1) / 2 : depth; }

  [[nodiscard]] __device__ Value load(int z) const {
    if constexpr (kMirrored) {
      return {volume.load(x, y, z), volume.load(x, y, volume.size.z - 1 - z)};
    } else {
      return volume.load(x, y, z);
    }
  }

  __device__ void store(int z, Value value, float lowest) const {
    if constexpr (kMirrored) {
      volume.store(x, y, volume.size.z - 1 - z, at_least(lowest, value.mirror));
      volume.store(x, y, z, at_least(lowest, value.own));
    } else {
      volume.store(x, y, z, at_least(lowest, value));
    }
  }

  Voxels volume;
  int x;
  int y;
};

// A thread for a run of voxels along z, which stays in registers through all the views. Each view
// takes one division for the whole run, whose fetches are in flight together.
template <class Images, class Voxels>
__global__ void add_to_runs(Images images, Voxels volume, KernelPass pass) {
  using Line = LineOf<Voxels, typename Images::Value>;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int first_z = blockIdx.z * Line::kRun;
  const int last_z = Line::slices(volume.size.z) - 1;
  if (x >= volume.size.x || y >= volume.size.y) return;

  const Line line{volume, x, y};
  typename Images::Value run[Line::kRun];  // NOLINT(*-c-arrays)
#pragma unroll
  for (int k = 0; k < Line::kRun; ++k) run[k] = line.load(min(first_z + k, last_z));

  const float unit = images.format.unit();
  for (int view = 0; view < pass.count; ++view) {
    const ViewMatrix matrix = pass.views[view];
    Column column = pass.lookup.column(matrix.at(x, y, first_z), matrix.per_z);
    column.first.weight *= unit;
#pragma unroll
    for (int k = 0; k < Line::kRun; ++k) {
      const Tap tap = pass.lookup.tap(column, static_cast<float>(k));
      run[k] = run[k] + tap.weight * images.sample(tap, pass.first_image + view);
    }
  }

#pragma unroll
  for (int k = 0; k < Line::kRun; ++k) {
    if (first_z + k <= last_z) line.store(first_z + k, run[k], pass.lowest);
  }
}

}  // namespace triptych::backproject
