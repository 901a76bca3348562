// What is to be reconstructed, from the settings and files that the user gave.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/grappa/kspace.hpp"
#include "algorithms/grappa/options.hpp"

namespace triptych::grappa {

inline constexpr const char* kKspace = "kspace";
inline constexpr const char* kCalibration = "calibration";
inline constexpr const char* kTruth = "truth";

inline constexpr const char* kFilled = "filled";
inline constexpr const char* kImage = "image";

struct Task {
  Settings settings;
  Options options;
  Layout layout;                    // of k-space
  std::vector<Sampling> samplings;  // one for each slice
  std::vector<Mask> masks;          // of each slice of the user's k-space
  bool synthetic = false;
  std::vector<std::string> warnings;
  std::vector<std::string> findings;

  [[nodiscard]] std::int64_t slices() const { return std::ssize(samplings); }
  [[nodiscard]] Layout image_layout() const;
  [[nodiscard]] Kspace kspace_of(const Inputs& inputs, std::int64_t slice) const;
  // What holds the slice's block: the separate input, or else the slice itself.
  [[nodiscard]] Kspace calibration_of(const Inputs& inputs, std::int64_t slice) const;
};

// One slice of an input, or empty if there is none. One calibration block may serve all slices.
ArrayView<const float> slice_of(const Inputs& inputs, const std::string& input, std::int64_t slice);
std::span<const float> host_slice_of(const Inputs& inputs, const std::string& input,
                                     std::int64_t slice);
// For each slice of the k-space.
std::vector<Mask> masks_of(const Task& task, const Inputs& inputs);

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::grappa
