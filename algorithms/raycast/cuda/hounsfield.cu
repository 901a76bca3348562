// Converts a volume that lies on a device.
#include "algorithms/raycast/problem/hounsfield.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::raycast {
namespace {

__global__ void convert(std::int64_t voxels, float* volume, float water) {
  const std::int64_t voxel = cuda::thread_index();
  if (voxel < voxels) volume[voxel] = attenuation_of(volume[voxel], water);
}

}  // namespace

void convert_hounsfield_units_on_device(ArrayView<float> volume, float water) {
  cuda::launch_for_each(convert, std::ssize(volume), volume.data(), water);
}

}  // namespace triptych::raycast
