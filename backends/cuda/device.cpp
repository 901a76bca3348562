#include "backends/cuda/device.hpp"

#include <fmt/core.h>

#include <fstream>
#include <vector>

#include "backends/cuda/event.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

class EventTimeline final : public Timeline {
 public:
  explicit EventTimeline(Device& device) : device_(device) {}

  int mark() override { return mark_in(launch_stream()); }
  int mark_early_upload() override { return mark_in(device_.upload_stream()); }

  double elapsed_ms(int from, int to) override { return events_.at(to).ms_since(events_.at(from)); }

 private:
  int mark_in(cudaStream_t stream) {
    events_.emplace_back().record(stream);
    return static_cast<int>(events_.size()) - 1;
  }

  Device& device_;
  std::vector<Event> events_;
};

std::string format_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

// The newest CUDA that the driver supports, or 0 if there is no driver.
int driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

Extent extent(const int* sides) {
  return {sides[0], sides[1], sides[2]};
}

DeviceInfo describe(const cudaDeviceProp& properties, int index) {
  DeviceInfo info;
  info.backend = Backend::cuda;
  info.index = index;
  info.name = static_cast<const char*>(properties.name);
  info.architecture = fmt::format("sm_{}{}", properties.major, properties.minor);
  info.driver = fmt::format("CUDA {}, {}", format_version(driver_version()), info.architecture);
  if (std::string release; std::ifstream("/sys/module/nvidia/version") >> release) {
    info.driver += ", driver " + release;
  }
  info.uuid = format_uuid(&properties.uuid);
  info.memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem);
  info.blocks = {extent(properties.maxThreadsDim), properties.maxThreadsPerBlock};
  return info;
}

Device::Limits limits_of(const cudaDeviceProp& properties) {
  return {.grid = extent(properties.maxGridSize),
          .texture_2d = {properties.maxTexture2D[0], properties.maxTexture2D[1]},
          .texture_3d = extent(properties.maxTexture3D),
          .texture_layers = extent(properties.maxSurface2DLayered),
          .cache_bytes = properties.l2CacheSize,
          .multiprocessors = properties.multiProcessorCount,
          .threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor};
}

}  // namespace

int count_devices() {
  if (driver_version() == 0) throw unsupported("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw unsupported(fmt::format(
        "the driver supports CUDA {} but this build needs {}; update it, or use an older toolkit",
        format_version(driver_version()), format_version(CUDART_VERSION)));
  }
  if (status != cudaSuccess) throw unsupported(cudaGetErrorString(status));
  return count;
}

std::unique_ptr<Device> open_device(int index) {
  cudaDeviceProp properties{};
  check(cudaSetDevice(index), "start the device");
  check(cudaGetDeviceProperties(&properties, index), "read the device's properties");
  return std::make_unique<Device>(describe(properties, index), limits_of(properties));
}

Device::Device(DeviceInfo info, const Limits& limits)
    : triptych::Device(std::move(info)), limits_(limits) {}

cudaStream_t Device::upload_stream() {
  if (upload_stream_ == nullptr) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    upload_stream_.reset(stream, cudaStreamDestroy);
  }
  return upload_stream_.get();
}

void Device::synchronize() {
  cudaStream_t stream = launch_stream();
  check(stream == nullptr ? cudaDeviceSynchronize() : cudaStreamSynchronize(stream),
        "finish its work");
}

std::unique_ptr<Timeline> Device::make_timeline() {
  return std::make_unique<EventTimeline>(*this);
}

void Device::evict_caches() {
  const std::int64_t bytes = 2 * limits_.cache_bytes;
  Owner<void*, cudaFree> filler;
  check(cudaMalloc(filler.receive(), bytes), "allocate memory to flush the cache with");
  check(cudaMemsetAsync(filler.get(), 0, bytes, launch_stream()), "flush the cache");
  synchronize();
}

void Device::pin(const Array& array) {
  if (array.pinned() || array.view().memory() != Memory::host) return;
  void* memory = const_cast<float*>(array.values().data());
  check(cudaHostRegister(memory, array.values().size_bytes(), cudaHostRegisterPortable),
        "pin host memory");
  array.keep_pinned(std::shared_ptr<void>(memory, cudaHostUnregister));
}

std::int64_t Device::free_memory() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "tell its free memory");
  return static_cast<std::int64_t>(free);
}

}  // namespace triptych::cuda
