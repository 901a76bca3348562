// Knobs as a header that a user's own build can include.
#pragma once

#include "algorithms/common/variant.hpp"

namespace triptych {

// A #define for each knob, with the macros that a kernel file gets, under a comment of one line.
std::string knobs_as_header(const VariantInfo& variant, const Settings& knobs,
                            const std::string& comment);

}  // namespace triptych
