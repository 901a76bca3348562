// Finds the greatest length at which a case stays within a time limit.
#pragma once

#include <cstdint>
#include <functional>

namespace triptych {

// Returns a length from 1 to `longest`, accurate to 2 %, or 0 if even 1 takes too long. Calls
// `ms_at` for few lengths, none of which takes much more than `max_ms`.
std::int64_t fit_length(std::int64_t longest, double max_ms,
                        const std::function<double(std::int64_t)>& ms_at);

}  // namespace triptych
