// Hands a command over to a fresh process, once a fault has spoilt the device for this one.
#pragma once

#include <optional>

#include "harness/cli/request.hpp"
#include "harness/measure/sampling/deadline.hpp"

namespace triptych {

[[noreturn]] void restart(const Request& request, const Deadline& deadline);

// Whether this is such a fresh process.
bool is_restarted();
// The deadline that it has taken over, if there was one.
std::optional<Deadline> inherited_deadline();

}  // namespace triptych
