// From a study's figure to drawings, with their notes and numbers.
#pragma once

#include <string>
#include <vector>

#include "harness/report/figures/figure.hpp"

namespace triptych {

// None if the figure has no curves, and several if its bars take several pages.
std::vector<Drawing> to_drawings(const Figure& figure);

// Explains a figure's error bars and marks, if it has any.
class Footnote {
 public:
  void cover(const std::optional<Interval>& interval, const Caveats& caveats);
  [[nodiscard]] std::string text(PlotSpec::Style style) const;

 private:
  bool has_interval_ = false;
  Caveats caveats_;
};

}  // namespace triptych
