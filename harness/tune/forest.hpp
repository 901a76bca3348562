// A model of a candidate's cost from those of others: extremely randomized trees (Geurts et al.,
// 2006). Trees suit the cliffs that spills and occupancy make, and their spread shows what is
// unknown.
#pragma once

#include <random>

#include "harness/tune/coordinates.hpp"

namespace triptych {

struct Observation {
  Point point;
  double value = 0;
};

class Forest {
 public:
  struct Prediction {
    double mean = 0;
    double deviation = 0;  // among the trees
  };

  // There must be an observation.
  Forest(const std::vector<Observation>& observations, std::mt19937_64& random);

  [[nodiscard]] Prediction predict(const Point& point) const;

 private:
  // A step often doubles a knob, so a sum of two coordinates stands for a product, such as a
  // block's threads or a tile's side.
  struct Split {
    std::size_t first = 0;
    std::size_t second = 0;
    float second_weight = 0;
    float threshold = 0;

    [[nodiscard]] float measure(const Point& point) const {
      return point[first] + second_weight * point[second];
    }
  };
  struct Node {
    Split split;
    std::size_t below = 0;  // The root is no node's child, so 0 marks a leaf.
    std::size_t above = 0;
    double value = 0;
  };
  using Members = std::span<const Observation*>;

  std::size_t grow(Members members, std::mt19937_64& random);
  static std::optional<Split> choose_split(Members members, std::mt19937_64& random);

  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
};

}  // namespace triptych
