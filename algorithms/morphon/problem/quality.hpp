// How good a field is.
#pragma once

#include <functional>

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/task.hpp"

namespace triptych::morphon {

inline constexpr const char* kEndpointError = "endpoint_error";
inline constexpr const char* kFolded = "folded";
inline constexpr const char* kCorrelation = "correlation";

// The share of pixels where x + d(x) has a Jacobian that is not positive.
double folded_share(const FieldView& field);

// Why a user's images do not match under the field, or empty if they do or need not.
std::string why_unmatched(const Task& task, ArrayView<const float> field);

// Scores the pixels away from the border, or an even sample of them in a large image.
class Scorer {
 public:
  Scorer(const Task& task, const Inputs& inputs);

  [[nodiscard]] Assessment assess(const FieldView& field) const;

 private:
  // The correlation of `other` with the fixed image.
  [[nodiscard]] double correlation(const std::function<double(std::int64_t pixel)>& other) const;

  std::shared_ptr<const Pair> pair_;
  std::vector<std::int64_t> pixels_;
  std::vector<Vec3d> truths_;  // the true field at pixels_, if known
};

}  // namespace triptych::morphon
