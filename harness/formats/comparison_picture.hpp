// A picture of a result, the right result and their difference, side by side.
#pragma once

#include <span>
#include <string>

#include "backends/array.hpp"

namespace triptych {

// A PNG of the image that has the largest difference. The first two panels share the right image's
// range of greys. In the third, black is no difference and white the largest. A value that is not
// finite is white.
std::string draw_comparison(const Layout& layout, std::span<const float> result,
                            std::span<const float> right);

}  // namespace triptych
