// Finds the acquired samples of k-space that lies on a device.
#include "algorithms/grappa/sampling.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::grappa {
namespace {

__global__ void mark_acquired(std::int64_t points, const float* kspace, std::int64_t coils,
                              std::uint8_t* acquired) {
  const std::int64_t point = cuda::thread_index();
  if (point >= points) return;
  bool in_any_coil = false;
  for (std::int64_t coil = 0; coil < coils; ++coil) {
    const float* parts = kspace + 2 * (coil * points + point);
    in_any_coil |= parts[0] != 0 || parts[1] != 0;
  }
  acquired[point] = in_any_coil ? 1 : 0;
}

}  // namespace

Mask mask_on_device(const float* kspace, const Extent& size) {
  const Storage<std::uint8_t> acquired(size.x * size.y, Memory::cuda);
  cuda::launch_for_each(mark_acquired, size.x * size.y, kspace, size.z, acquired.data());
  return {{size.x, size.y}, acquired.to_vector()};
}

}  // namespace triptych::grappa
