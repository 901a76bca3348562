// Knob values as points. Every side of every knob is a dimension, so `block` and `threads` make
// three, and neighbouring values along one are a step apart.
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

  // Of the named knobs, which all of `points` have.
  Lattice(const std::vector<std::string>& knobs, const std::vector<Settings>& points);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  // The steps along each dimension.
  [[nodiscard]] std::vector<int> place(const Settings& point) const;

 private:
  std::vector<Dimension> dimensions_;
};

}  // namespace triptych
