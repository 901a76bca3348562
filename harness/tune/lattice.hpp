// Knob values as points on a grid. Each component of a knob is a dimension, so a 2D `block` and
// `threads` make three. Neighbouring values are one step apart.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"

namespace triptych {

class Lattice {
 public:
  struct Dimension {
    std::string knob;
    std::size_t side = 0;
    std::string label;                // "block y", "threads"
    std::vector<std::string> values;  // numbers in rising order
  };

  // Every point must have a value for each of `knobs`.
  Lattice(const std::vector<std::string>& knobs, const std::vector<Settings>& points);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  // The point's index along each dimension.
  [[nodiscard]] std::vector<int> place(const Settings& point) const;

 private:
  std::vector<Dimension> dimensions_;
};

}  // namespace triptych
