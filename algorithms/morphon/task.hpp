// What is to be registered, from the settings and files that the user gave.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/morphon/options.hpp"

namespace triptych::morphon {

inline constexpr const char* kFixed = "fixed";
inline constexpr const char* kMoving = "moving";
inline constexpr const char* kTruth = "truth";

struct Task {
  Settings settings;
  Options options;
  Layout layout;  // of either image
  bool synthetic = false;
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::morphon
