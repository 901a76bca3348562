// The host's processors, under OpenMP.
#pragma once

#include "backends/device.hpp"

namespace triptych::cpu {

// OpenMP's default: the processors available to this process, or OMP_NUM_THREADS.
int default_threads();
std::string processor_name();
// The size of the last-level cache.
std::int64_t cache_bytes();

class Device final : public triptych::Device {
 public:
  static constexpr Backend kBackend = Backend::cpu;

  Device();

  void synchronize() override {}
  void evict_caches() override;
  Amounts measure_ceilings() override;

 private:
  [[nodiscard]] std::int64_t free_memory() const override;
};

}  // namespace triptych::cpu
