// What the user's flags and files ask for.
#pragma once

#include "algorithms/backproject/backproject.hpp"

namespace triptych::backproject {

struct Task {
  Settings settings;  // those that apply, with their defaults
  ct::Grid grid;
  Options options;
  std::vector<std::string> warnings;

  [[nodiscard]] Layout views_layout() const {
    return {.shape = {std::ssize(options.matrices), options.detector.y, options.detector.x}};
  }
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::backproject
