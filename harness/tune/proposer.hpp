// Chooses the candidates to try next. In a small space, those are the nearest to the best so far.
// In a large one, they are those that a Forest finds promising, as in SMAC (Hutter et al., 2011).
#pragma once

#include "harness/tune/forest.hpp"

namespace triptych {

class Proposer {
 public:
  Proposer(const KnobSpace& space, const Settings& start, std::uint64_t seed);

  [[nodiscard]] bool uses_model() const;
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }

  // An infinite cost marks a candidate that failed.
  void learn(const Settings& knobs, double cost);
  // Up to `count` candidates that have been neither proposed nor learnt. Something must have been.
  std::vector<std::size_t> propose(std::size_t count);

 private:
  struct Result {
    Point point;
    std::optional<std::size_t> candidate;
    double cost = 0;
  };

  [[nodiscard]] std::vector<std::size_t> all_untaken() const;
  std::vector<std::size_t> draw_untaken(std::size_t count);
  void add_neighbours(std::size_t candidate, std::vector<std::size_t>& pool) const;
  std::vector<std::size_t> make_pool();
  [[nodiscard]] std::vector<Observation> observations() const;

  const KnobSpace& space_;
  Coordinates coordinates_;
  std::mt19937_64 random_;
  std::vector<Result> results_;  // the cheapest first
  std::vector<bool> is_taken_;
};

}  // namespace triptych
