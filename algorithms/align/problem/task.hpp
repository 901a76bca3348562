// What is to be aligned, from the settings and files that the user gave.
#pragma once

#include <optional>

#include "algorithms/algorithm.hpp"
#include "algorithms/align/search.hpp"

namespace triptych::align {

inline constexpr const char* kParticles = "particles";
inline constexpr const char* kReferences = "references";
inline constexpr const char* kSameContrast = "same";
inline constexpr const char* kOppositeContrast = "opposite";
inline constexpr double kMaxReferenceScale = 32;

struct Task {
  Settings settings;
  Extent size;    // of a particle
  Search search;  // its image is `size`, plus any margin that the rings need
  std::int64_t particles = 1;
  int references = 1;
  double pixel_size = 0;  // of the particles, or 0 if nothing says
  bool flips_phases = false;
  std::uint64_t seed = 1;
  std::vector<std::string> warnings;
  std::vector<std::string> findings;
  // For the user's particles: at their scale and contrast, and of the search's size.
  std::shared_ptr<const Array> fitted_references;

  // For a synthetic problem, whose answers are known.
  bool synthetic = false;
  double snr = 0;
  std::shared_ptr<const Array> map;

  [[nodiscard]] Layout stack_of(std::int64_t images) const;
  // The references as the search uses them.
  [[nodiscard]] std::shared_ptr<const Array> references_in(const Inputs& inputs) const;

  // corrected() and padded() return `images` unchanged, or else a result in `scratch`, which
  // `images` may point into.
  // The particles from `first` on, phase-flipped if the task asks for it.
  [[nodiscard]] ArrayView<const float> corrected(ArrayView<const float> images, std::int64_t first,
                                                 const Inputs& inputs,
                                                 std::vector<float>& scratch) const;
  // The images, padded to the search's size.
  [[nodiscard]] ArrayView<const float> padded(ArrayView<const float> images,
                                              std::vector<float>& scratch) const;
};

std::vector<Parameter> parameters();
std::vector<InputSpec> inputs();

// Throws `bad_input`.
Task resolve(const Settings& given, const Inputs& files);

}  // namespace triptych::align
