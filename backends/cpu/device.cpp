#include "backends/cpu/device.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "backends/support/host_memory.hpp"

namespace triptych::cpu {
namespace {

DeviceInfo describe() {
  const auto best_simd = hwy::SupportedAndGeneratedTargets().front();
  DeviceInfo info;
  info.name = processor_name();
  info.driver =
      fmt::format("OpenMP, {} threads, {}", default_threads(), hwy::TargetName(best_simd));
  info.memory_bytes = total_host_memory();
  return info;
}

}  // namespace

int default_threads() {
  return omp_get_max_threads();
}

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

std::int64_t cache_bytes() {
  return std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 32 * kMebibyte);
}

Device::Device() : triptych::Device(describe()) {}

void Device::evict_caches() {
  Array filler({.shape = {2 * cache_bytes() / kFloatBytes}});
  volatile float* values = filler.values().data();
  const std::int64_t count = filler.layout().count();
  constexpr int kFloatsPerLine = 16;
#pragma omp parallel for
  for (std::int64_t i = 0; i < count; i += kFloatsPerLine) values[i] = 0;
}

std::int64_t Device::free_memory() const {
  return available_host_memory();
}

}  // namespace triptych::cpu
