// The greatest length at which a case still keeps to a time.
#pragma once

#include <cstdint>
#include <functional>

namespace triptych {

// From 1 to `longest`, and to within a fiftieth; or 0 if even 1 takes too long. `ms_at` is asked
// for few lengths, and none that takes much more than `most_ms`.
std::int64_t fit_length(std::int64_t longest, double max_ms,
                        const std::function<double(std::int64_t)>& ms_at);

}  // namespace triptych
