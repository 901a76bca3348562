#include "backends/cuda/launch.cuh"
#include "backends/cuda/peak.hpp"

namespace triptych::cuda {
namespace {

constexpr int kBlock = 256;
constexpr int kMaxBlocks = 2048;

// Non-negative floats have the same order as their bits, so an integer atomicMax works.
__global__ void find_peak(const float* values, std::size_t count, int* peak_bits) {
  float peak = 0;
  const std::size_t threads = gridDim.x * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    peak = fmaxf(peak, fabsf(values[i]));
  }
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) {
    peak = fmaxf(peak, __shfl_down_sync(~0U, peak, lanes));
  }
  if (threadIdx.x % warpSize == 0) atomicMax(peak_bits, __float_as_int(peak));
}

}  // namespace

Peak::Peak(Device& device, const std::string& stage) : peak_(device, 1, "a peak") {
  load_kernel(device, find_peak, {kBlock}, stage);
}

void Peak::find(const float* values, std::int64_t count) {
  const auto blocks = std::min<std::int64_t>(ceil_div(count, kBlock), kMaxBlocks);
  peak_.zero();
  find_peak<<<blocks, kBlock, 0, launch_stream()>>>(values, count, peak_.as<int>());
  check_launch();
}

}  // namespace triptych::cuda
