// One NVIDIA GPU under the CUDA runtime. All work but early uploads goes to launch_stream().
// This header needs no toolkit.
#pragma once

#include "backends/cuda/stream.hpp"
#include "backends/device.hpp"

namespace triptych::cuda {

class Device final : public triptych::Device {
 public:
  static constexpr Backend kBackend = Backend::cuda;

  struct Limits {
    Extent grid;
    Extent texture_2d;
    Extent texture_3d;
    Extent texture_layers;  // for layered textures that kernels can also write
    std::int64_t cache_bytes = 0;
    int multiprocessors = 0;
    int threads_per_multiprocessor = 0;
  };

  Device(DeviceInfo info, const Limits& limits);

  [[nodiscard]] const Limits& limits() const { return limits_; }
  // Runs concurrently with launch_stream(), and is ordered with it only by events.
  CUstream_st* upload_stream();

  // Under a StreamGuard, waits only for the guarded stream.
  void synchronize() override;
  std::unique_ptr<Timeline> make_timeline() override;
  void evict_caches() override;
  void pin(const Array& array) override;
  Amounts measure_ceilings() override;

 private:
  [[nodiscard]] std::int64_t free_memory() const override;

  Limits limits_;
  std::shared_ptr<CUstream_st> upload_stream_;
};

int count_devices();
std::unique_ptr<Device> open_device(int index);

}  // namespace triptych::cuda
