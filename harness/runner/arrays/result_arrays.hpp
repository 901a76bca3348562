// Where a problem's outputs go when a caller wants arrays, and the pictures that derive from them.
#pragma once

#include "algorithms/algorithm.hpp"

namespace triptych {

// The caller's memory, by the name of an output or a picture.
using Targets = std::map<std::string, ArrayView<float>>;

// The main output, and then the other outputs and the pictures.
std::vector<std::string> result_names(const Algorithm& algorithm);

// An engine writes its images straight into their targets. Tables, and outputs with no target, are
// filled here first.
class ResultArrays {
 public:
  ResultArrays(const Algorithm& algorithm, const Problem& problem, const Device& device)
      : algorithm_(algorithm), problem_(problem), device_(device) {}

  // Starts a run. There must be a target for the main output.
  Outputs open(const Targets& targets);
  // For a run that hands over its outputs' batches itself, in order.
  void append(const std::string& output, std::span<const float> batch);

  // The outputs of the run. A history has only the iterations that were made.
  [[nodiscard]] Inputs results() const;
  // Fills the targets that the engine has not.
  void deliver(const Targets& targets, const Inputs& inputs) const;

 private:
  struct Place {
    Layout layout;
    Layout batch;
    ArrayView<float> values;
    std::size_t filled = 0;  // only for batches that are appended or may end early
    std::unique_ptr<Array> own;
  };
  class PlaceSink;

  Place& place_for(const std::string& output, const Targets& targets);
  void derive(const std::string& picture, const Inputs& inputs, ArrayView<float> target) const;

  const Algorithm& algorithm_;
  const Problem& problem_;
  const Device& device_;
  std::map<std::string, Place> places_;
};

}  // namespace triptych
