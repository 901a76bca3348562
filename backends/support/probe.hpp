// Timing the small programs that find out what a device can do.
#pragma once

#include <functional>

#include "backends/device.hpp"

namespace triptych {

// Does its work `rounds` times over.
using Probe = std::function<void(int rounds)>;

// The shortest time of a few runs, on the device's clock.
double fastest_ms(Device& device, const std::function<void()>& work);

// The probe's rate in billions per second, if each round does `amount`. The rounds are doubled
// until they take long enough to time.
double peak_rate(Device& device, double amount, const Probe& probe);

// The size of each buffer for a copy probe, in bytes: `wanted`, or less if memory is short, rounded
// to whole mebibytes.
std::int64_t copy_bytes(const Device& device, std::int64_t wanted);

}  // namespace triptych
