#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <map>
#include <mutex>

#include "backends/cuda/values/temporary.cuh"

namespace triptych::cuda {
namespace {

constexpr int kRangeThreads = 1024;
constexpr int kMaxRangeBlocks = 256;
constexpr int kLoadsInFlight = 8;

// The device's own pool gives everything back at each synchronization, which is slow to undo.
cudaMemPool_t make_pool(int device) {
  std::uint64_t kept_bytes = 64 * kMebibyte;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "set up a memory pool");
  return pool;
}

cudaMemPool_t current_pool() {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  int device = 0;
  check(cudaGetDevice(&device), "tell its device");
  const std::scoped_lock lock(mutex);
  if (!pools.contains(device)) pools[device] = make_pool(device);
  return pools.at(device);
}

struct JoinRanges {
  __host__ __device__ ValueRange operator()(const ValueRange& a, const ValueRange& b) const {
    return {fminf(a.min, b.min), fmaxf(a.max, b.max), a.sum_of_squares + b.sum_of_squares};
  }
};

__global__ void __launch_bounds__(kRangeThreads)
    find_ranges(const float* __restrict__ values, std::int64_t count, ValueRange* of_blocks) {
  using Reduce = cub::BlockReduce<ValueRange, kRangeThreads>;
  __shared__ Reduce::TempStorage shared;
  const JoinRanges join;
  ValueRange range;
#pragma unroll kLoadsInFlight
  for (std::int64_t i = thread_index(); i < count; i += std::int64_t{gridDim.x} * kRangeThreads) {
    const float value = values[i];
    range = join(range, {value, value, static_cast<double>(value) * value});
  }
  range = Reduce(shared).Reduce(range, join);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = range;
}

}  // namespace

void* allocate_in_order(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, current_pool(), launch_stream()),
        "allocate " + format_bytes(static_cast<std::int64_t>(bytes)));
  return memory;
}

void free_in_order(void* memory) {
  cudaFreeAsync(memory, launch_stream());
}

// A copy in two dimensions takes no pitch beyond 2 GiB.
void copy_values(const Strips& source, ArrayView<float> target) {
  const std::size_t strip_bytes = source.length * kFloatBytes;
  const float* from = source.values.data();
  check(source.count == 1
            ? cudaMemcpyAsync(target.data(), from, strip_bytes, cudaMemcpyDefault, launch_stream())
            : cudaMemcpy2DAsync(target.data(), strip_bytes, from, source.pitch * kFloatBytes,
                                strip_bytes, source.count, cudaMemcpyDefault, launch_stream()),
        "copy an array");
  wait_for_copy(source.values.memory() == Memory::host ? Memory::host : target.memory());
}

ValueRange range_of_values(ArrayView<const float> values) {
  const std::int64_t count = std::ssize(values);
  const auto blocks = std::clamp<std::int64_t>(count / kRangeThreads, 1, kMaxRangeBlocks);
  const Temporary<ValueRange> of_blocks(blocks);
  find_ranges<<<blocks, kRangeThreads, 0, launch_stream()>>>(values.data(), count,
                                                             of_blocks.data());
  check_launch();
  ValueRange range;
  for (const ValueRange& part : of_blocks.download()) range = JoinRanges()(range, part);
  return range;
}

}  // namespace triptych::cuda
