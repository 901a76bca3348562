// The loop over levels and iterations, laid out once as a list of steps that any backend can run.
#pragma once

#include <array>
#include <vector>

#include "algorithms/morphon/kernels.hpp"
#include "algorithms/morphon/options.hpp"

namespace triptych::morphon {

// The slides' eleven stages.
namespace stages {
inline constexpr const char* kSubsample = "subsample";
inline constexpr const char* kEstimate = "estimate";
inline constexpr const char* kTensor = "tensor";
inline constexpr const char* kEquations = "equations";
inline constexpr const char* kSmoothEquations = "smooth-equations";
inline constexpr const char* kSolve = "solve";
inline constexpr const char* kScale = "scale";
inline constexpr const char* kUpsample = "upsample";
inline constexpr const char* kAccumulate = "accumulate";
inline constexpr const char* kSmoothField = "smooth-field";
inline constexpr const char* kMorph = "morph";
inline constexpr std::array kAll{kSubsample,       kEstimate,    kTensor, kEquations,
                                 kSmoothEquations, kSolve,       kScale,  kUpsample,
                                 kAccumulate,      kSmoothField, kMorph};
}  // namespace stages

// The arrays on the device.
enum class Store : std::uint8_t {
  given_fixed,
  given_moving,
  fixed,  // These three are pyramids, with their levels end to end.
  moving,
  warped,
  masks,  // Also a pyramid. Each level has the fixed mask and then the moving one.
  responses,
  tensor,
  field,
  work,  // These two take turns as a step's source and target.
  spare,
  tables,
};
inline constexpr std::size_t kStores = static_cast<std::size_t>(Store::tables) + 1;

struct Step {
  kernels::Any kernel;
  const char* stage;
  Store source;
  Store target;
  Shape shape;
};

enum class Style : std::uint8_t {
  unfused,
  fused,
  fused_in_planes,  // as fused, and a blur up to kMaxPlaneRadius does x and y in one step
};
inline constexpr int kMaxPlaneRadius = 12;

struct Schedule {
  std::vector<Step> steps;  // The last one's target has the result.
  std::vector<float> tables;
  std::array<std::int64_t, kStores> floats{};  // the size of each store
};

Schedule make_schedule(const Options& options, Style style);

}  // namespace triptych::morphon
