#include "backends/support/clock_sensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/support/driver_call.hpp"

namespace triptych {
namespace {

constexpr int kCoreClock = 1;
constexpr int kMemoryClock = 2;

// NVML's throttle reasons, except idling and display settings, which do not slow a kernel.
constexpr std::array<std::pair<unsigned, const char*>, 5> kThrottleBits{{
    {0x02, "clock setting"},
    {0x04 | 0x80, "power"},
    {0x08, "hardware slowdown"},
    {0x10, "sync boost"},
    {0x20 | 0x40, "heat"},
}};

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
  if (library_ == nullptr || !call_driver(library_, "nvmlInit_v2")) return;
  const std::string name = fmt::format("GPU-{}-{}-{}-{}-{}", uuid.substr(0, 8), uuid.substr(8, 4),
                                       uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
  if (!call_driver(library_, "nvmlDeviceGetHandleByUUID", name.c_str(), &gpu_)) gpu_ = nullptr;
}

std::optional<Clocks> ClockSensor::read() const {
  unsigned core_mhz = 0;
  unsigned memory_mhz = 0;
  unsigned long long reasons = 0;
  const bool known =
      gpu_ != nullptr &&
      call_driver(library_, "nvmlDeviceGetClockInfo", gpu_, kCoreClock, &core_mhz) &&
      call_driver(library_, "nvmlDeviceGetClockInfo", gpu_, kMemoryClock, &memory_mhz) &&
      call_driver(library_, "nvmlDeviceGetCurrentClocksThrottleReasons", gpu_, &reasons);
  if (!known) return std::nullopt;

  Clocks clocks{static_cast<int>(core_mhz), static_cast<int>(memory_mhz)};
  for (const auto& [bits, reason] : kThrottleBits) {
    if ((reasons & bits) != 0) clocks.throttles.insert(reason);
  }
  return clocks;
}

// A cap that the server imposes shows only in the enforced limit.
GpuLimits ClockSensor::limits() const {
  if (gpu_ == nullptr) return {};
  unsigned power_mw = 0;
  unsigned default_power_mw = 0;
  unsigned core_mhz = 0;
  call_driver(library_, "nvmlDeviceGetEnforcedPowerLimit", gpu_, &power_mw);
  call_driver(library_, "nvmlDeviceGetPowerManagementDefaultLimit", gpu_, &default_power_mw);
  call_driver(library_, "nvmlDeviceGetMaxClockInfo", gpu_, kCoreClock, &core_mhz);
  return {.power_w = static_cast<int>(power_mw / 1000),
          .default_power_w = static_cast<int>(default_power_mw / 1000),
          .core_mhz = static_cast<int>(core_mhz)};
}

std::optional<double> ClockSensor::energy_mj() const {
  unsigned long long energy = 0;
  const bool known = gpu_ != nullptr &&
                     call_driver(library_, "nvmlDeviceGetTotalEnergyConsumption", gpu_, &energy);
  return known ? std::optional(static_cast<double>(energy)) : std::nullopt;
}

}  // namespace triptych
