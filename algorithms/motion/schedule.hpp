// What is done to a frame, laid out once as steps that any backend can run.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "algorithms/motion/kernels.hpp"
#include "algorithms/motion/options.hpp"

namespace triptych::motion {

namespace stages {
inline constexpr const char* kReduce = "reduce";
inline constexpr const char* kExpand = "expand";
inline constexpr const char* kBuild = "build";  // reduce, expand and subtract
inline constexpr const char* kTemporal = "temporal";
inline constexpr const char* kSmooth = "smooth";
inline constexpr const char* kRebuild = "rebuild";
inline constexpr std::array kAll{kReduce, kExpand, kBuild, kTemporal, kSmooth, kRebuild};
}  // namespace stages

// One of the images on the device.
struct Slot {
  enum class Kind : std::uint8_t {
    gaussian,  // On level 0, the input frame.
    expanded,
    band,
    even_state,  // Frames alternate between the two states.
    odd_state,
    guide,
    slope_x,
    slope_y,
    rebuilt,  // On level 0, the result.
  };

  Kind kind;
  int level;

  auto operator<=>(const Slot&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Step {
  kernels::Any kernel;
  const char* stage;
  std::vector<Slot> sources;
  Slot target;
};

enum class Style : std::uint8_t { unfused, fused };

// A frame's steps.
struct Pass {
  std::vector<Step> building;
  std::vector<Step> filtering;

  [[nodiscard]] std::vector<Step> steps() const;
};

// Frames after the first alternate between the odd and the even pass, as the states do.
inline constexpr std::size_t kFirstPass = 0;
inline constexpr std::size_t kOddPass = 1;
inline constexpr std::size_t kEvenPass = 2;

struct Schedule {
  std::array<Pass, 3> passes;
  std::map<Slot, Extent> images;

  [[nodiscard]] std::vector<Step> steps() const;
};

Schedule make_schedule(const Options& options, Style style);

}  // namespace triptych::motion
