// Which acquired samples fill which missing ones. Gaps with like neighbours share their weights.
#pragma once

#include <vector>

#include "algorithms/grappa/options.hpp"

namespace triptych::grappa {

// A kernel's shape. Lines count from a gap's first missing line, and points from the targets.
struct Stencil {
  std::vector<int> source_lines;  // rising
  Range source_points;
  int target_lines = 0;

  // The lines from the first source or target to the last.
  [[nodiscard]] Range spanned_lines() const {
    return {std::min(source_lines.front(), 0), std::max(source_lines.back() + 1, target_lines)};
  }
  // The source line on either side of the gap, or on the one side that has any.
  [[nodiscard]] std::vector<int> nearest_lines() const {
    const auto after = std::ranges::upper_bound(source_lines, 0);
    return {after == source_lines.begin() ? after : after - 1,
            after == source_lines.end() ? after : after + 1};
  }
};

// The gaps that share one set of weights.
struct Pattern {
  Stencil stencil;
  std::vector<int> gaps;  // the first missing line of each, rising
  Range points;
};

// Throws `bad_input`. With a separate block, `sampling.block` is within that.
std::vector<Pattern> find_patterns(const Options& options, const Sampling& sampling);

// A plan for each run of evenly spaced gaps. All use the pattern's weights.
std::vector<Plan> make_plans(const Options& options, const Sampling& sampling,
                             const Pattern& pattern);

}  // namespace triptych::grappa
