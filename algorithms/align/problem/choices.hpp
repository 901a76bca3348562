// The settings that are chosen from the user's particles and references.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::align {

struct Choices {
  Settings settings;  // reference-scale, contrast, phase-flip, shifts and shift-step
  std::vector<std::string> findings;
};

// Throws `bad_input` if the data are inconclusive, or contradict the given shifts.
Choices choose_settings(const Settings& given, const Inputs& files, const Array& references);

}  // namespace triptych::align
