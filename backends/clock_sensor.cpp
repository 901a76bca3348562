#include "backends/clock_sensor.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace triptych {
namespace {

constexpr int kCoreClock = 1;
constexpr int kMemoryClock = 2;

// An idle GPU and a display's needs are reasons too, and do not slow a kernel.
constexpr std::array<std::pair<unsigned, const char*>, 5> kThrottleBits{{
    {0x02, "clock setting"},
    {0x04 | 0x80, "power"},
    {0x08, "hardware slowdown"},
    {0x10, "sync boost"},
    {0x20 | 0x40, "heat"},
}};

// Whether the library has the function, and that succeeds.
template <class... Arguments>
bool call(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::string Clocks::reasons() const {
  return fmt::format("{}", fmt::join(throttles, " and "));
}

void Clocks::keep_worst(const Clocks& other) {
  core_mhz = std::min(core_mhz, other.core_mhz);
  memory_mhz = std::min(memory_mhz, other.memory_mhz);
  throttles.insert(other.throttles.begin(), other.throttles.end());
}

// The library is never closed, as the driver may have it open too.
ClockSensor::ClockSensor(const std::string& uuid, const char* library) {
  if (uuid.size() != 32) return;
  library_ = dlopen(library, RTLD_LAZY);
  if (library_ == nullptr || !call(library_, "nvmlInit_v2")) return;
  const std::string name = fmt::format("GPU-{}-{}-{}-{}-{}", uuid.substr(0, 8), uuid.substr(8, 4),
                                       uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
  if (!call(library_, "nvmlDeviceGetHandleByUUID", name.c_str(), &gpu_)) gpu_ = nullptr;
}

std::optional<Clocks> ClockSensor::read() const {
  unsigned core_mhz = 0;
  unsigned memory_mhz = 0;
  unsigned long long reasons = 0;
  const bool known = gpu_ != nullptr &&
                     call(library_, "nvmlDeviceGetClockInfo", gpu_, kCoreClock, &core_mhz) &&
                     call(library_, "nvmlDeviceGetClockInfo", gpu_, kMemoryClock, &memory_mhz) &&
                     call(library_, "nvmlDeviceGetCurrentClocksThrottleReasons", gpu_, &reasons);
  if (!known) return std::nullopt;

  Clocks clocks{static_cast<int>(core_mhz), static_cast<int>(memory_mhz)};
  for (const auto& [bits, reason] : kThrottleBits) {
    if ((reasons & bits) != 0) clocks.throttles.insert(reason);
  }
  return clocks;
}

}  // namespace triptych
