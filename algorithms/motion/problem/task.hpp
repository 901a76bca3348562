// What is to be filtered, from the settings and files that the user gave.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/motion/options.hpp"

namespace triptych::motion {

inline constexpr const char* kFrames = "frames";

struct Task {
  Settings settings;
  Options options;
  std::int64_t frames = 0;
  Layout layout;  // of the result
  bool synthetic = false;
  std::vector<std::string> warnings;
  std::vector<std::string> findings;

  // A dropped frame stays as it is, and the filter's state does not see it.
  [[nodiscard]] bool skips_frame(std::int64_t index, ArrayView<const float> frame) const;
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::motion
