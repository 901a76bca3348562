// The knobs and constraints of kernel files.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {

inline constexpr const char* kBlockKnob = "block";

// One flag serves all of an algorithm's variants, so their knobs are made together.
class KernelKnobs {
 public:
  // `output_axes` is the count of the first output's axes.
  KernelKnobs(const Algorithm& algorithm, const std::vector<KernelSpec>& specs,
              std::size_t output_axes);

  // Its block or its threads, and then its defines.
  [[nodiscard]] std::vector<Knob> of(const KernelSpec& spec) const;

 private:
  std::size_t output_axes_;
  int block_sides_;
  std::map<std::string, std::vector<std::string>> define_values_;  // of all the kernels, by name
};

Constraint constraint_of(const Expression& rule, const std::vector<Knob>& knobs);

// BLOCK_X, BLOCK_Y and BLOCK_Z, which are 1 if the knobs have no block.
Settings block_macros(const Settings& knobs);

}  // namespace triptych
