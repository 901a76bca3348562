// The `startup` stage: how long a fresh process takes to get a working context.
#pragma once

#include "backends/device.hpp"
#include "harness/measure/statistics.hpp"

namespace triptych {

// The command that the fresh process runs. It prints kStartupPrefix and the milliseconds.
inline constexpr const char* kStartupCommand = "startup";
inline constexpr const char* kStartupPrefix = "startup_ms=";

Timing measure_startup(Backend backend, int device_index);

}  // namespace triptych
