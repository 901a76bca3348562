// What is to be registered, from the settings and files that the user gave.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/options.hpp"

namespace triptych::morphon {

inline constexpr const char* kFixed = "fixed";
inline constexpr const char* kMoving = "moving";
inline constexpr const char* kTruth = "truth";

struct Task {
  Settings settings;
  Options options;
  Layout layout;  // of either image, which may have an axis of length 1 that the options lack
  bool synthetic = false;
  std::vector<std::string> warnings;
  // The moving image's values that are black and white in 8 bits.
  std::ranges::minmax_result<float> grey_range{0, 0};

  [[nodiscard]] FieldView view(std::span<const float> field) const {
    return {layout.extent(), static_cast<int>(layout.shape.size()), field};
  }
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::morphon
