// The user's stacks of images: what they must be, and what is odd about them.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::align {

// Throws `bad_input` unless the input is a stack of at most `most` images.
std::int64_t count_images(const Inputs& files, const std::string& input, std::int64_t most);

// Throws `bad_input` if all references are blank.
std::vector<std::string> blank_reference_warnings(const Array& references);

}  // namespace triptych::align
