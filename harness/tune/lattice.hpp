// Knob values as points on a grid. Each component of a knob is a dimension, so a 2D `block` and
// `threads` make three. Neighbouring values are one step apart.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"
#include "harness/cases/axes.hpp"

namespace triptych {

class Lattice {
 public:
  struct Dimension {
    std::string knob;
    std::optional<std::size_t> side;  // nothing if the knob is not split
    std::string label;                // "block y", "threads"
    std::vector<std::string> values;  // numbers in rising order
  };

  explicit Lattice(const std::vector<Axis>& axes);
  // Every point must have a value for each of `knobs`.
  Lattice(const std::vector<std::string>& knobs, const std::vector<Settings>& points);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  // The point's index along each dimension.
  [[nodiscard]] std::vector<int> place(const Settings& point) const;

 private:
  std::vector<Dimension> dimensions_;
};

}  // namespace triptych
