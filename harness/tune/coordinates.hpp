// A search space's candidates as points, in steps along a Lattice.
#pragma once

#include "harness/cases/knob_space.hpp"
#include "harness/tune/lattice.hpp"

namespace triptych {

using Point = std::vector<float>;

class Coordinates {
 public:
  // `start` may have values that no candidate has.
  Coordinates(const KnobSpace& space, const Settings& start);

  [[nodiscard]] Point of(std::size_t candidate) const;
  [[nodiscard]] Point of(const Settings& knobs) const;

 private:
  struct Dimension {
    std::size_t axis = 0;
    std::vector<float> by_value;  // for each of that axis's values
  };

  const KnobSpace& space_;
  Lattice lattice_;
  std::vector<Dimension> dimensions_;
};

double steps_between(const Point& a, const Point& b);

}  // namespace triptych
