// Timing the small programs that find out what a device can do.
#pragma once

#include <functional>

#include "backends/device.hpp"

namespace triptych {

// Does its work `rounds` times over.
using Probe = std::function<void(int rounds)>;

// The least of a few runs, on the device's clock.
double fastest_ms(Device& device, const std::function<void()>& work);

// Billions per second, of something that each round does `amount` of. Rounds double until they
// take long enough to time.
double peak_rate(Device& device, double amount, const Probe& probe);

// The bytes of each of the two buffers in a copy: `wanted`, or less where memory is short. They are
// whole mebibytes.
std::int64_t copy_bytes(const Device& device, std::int64_t wanted);

}  // namespace triptych
