#include <algorithm>
#include <map>
#include <mutex>

#include "backends/cuda/values/for_each.cuh"
#include "backends/cuda/values/reduction.cuh"
#include "backends/support/owner.hpp"

namespace triptych::cuda {
namespace {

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

__global__ void convert(std::int64_t count, const std::uint16_t* samples, float* values) {
  const std::int64_t i = thread_index();
  if (i < count) values[i] = samples[i];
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

void copy_bytes(ArrayView<const std::byte> source, ArrayView<std::byte> target) {
  if (target.memory() == Memory::cuda) {
    queue_upload(source, target.data(), launch_stream());
    wait_for_copy(source.memory());
  } else {
    queue_download(source.data(), target, launch_stream());
    wait_for_copy(Memory::host);
  }
}

void copy_values(const Strips& source, ArrayView<float> target) {
  if (target.memory() == Memory::cuda) {
    queue_upload(source, target.data(), launch_stream());
    wait_for_copy(source.values.memory());
    return;
  }
  for (std::int64_t strip = 0; strip < source.count; ++strip) {
    const ArrayView<float> place = target.subspan(strip * source.length, source.length);
    queue_download(source.view(strip).data(), place.bytes(), launch_stream());
  }
  wait_for_copy(Memory::host);
}

// The stream's order lets every piece pass through the same small buffer.
void copy_values(std::span<const std::uint16_t> samples, ArrayView<float> target) {
  constexpr std::int64_t kMaxPiece = 4 * kMebibyte;
  const std::int64_t count = std::ssize(samples);
  const Storage<std::uint16_t> buffer(std::min(kMaxPiece, count), Memory::cuda);
  for (std::int64_t first = 0; first < count; first += kMaxPiece) {
    const auto piece = samples.subspan(first, std::min(kMaxPiece, count - first));
    queue_upload(std::as_bytes(piece), buffer.data(), launch_stream());
    launch_for_each(convert, std::ssize(piece), buffer.data(), target.data() + first);
  }
  wait_for_copy(Memory::host);
}

ValueRange range_of_values(ArrayView<const float> values) {
  const float* const data = values.data();
  const auto range_of = [=] __device__(std::int64_t index) {
    const float value = data[index];
    return ValueRange{value, value, static_cast<double>(value) * value};
  };
  return reduce<ValueRange>(std::ssize(values), range_of, JoinRanges());
}

void* partial_results() {
  thread_local Owner<void*, cudaFreeHost> memory;
  if (memory.get() == nullptr) {
    check(cudaHostAlloc(memory.receive(), kPartialResultBytes, cudaHostAllocPortable),
          "allocate pinned memory");
  }
  return memory.get();
}

}  // namespace triptych::cuda
