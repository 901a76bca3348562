// Saves an output as whole numbers.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// Rounds values, and clamps them to the layout's integer type. Without one, this is just `next`.
std::unique_ptr<ArrayWriter> rounded(const Layout& layout, std::unique_ptr<ArrayWriter> next);

}  // namespace triptych
