// Increasingly long versions of a case, along the counts that its cost is linear in. Each count
// reaches its full length before the next one grows.
#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.hpp"

namespace triptych {

// A length near `wanted` that is representative of `full`. It is odd, which keeps evenly spaced
// views off the volume's axes, or twice an odd number if the full scan has each view's opposite.
std::int64_t typical_length(std::int64_t wanted, std::int64_t full);

class Ladder {
 public:
  // Starts at the shortest. Axes that the case does not set are left out.
  Ladder(Case subject, const std::vector<std::string>& axes);

  [[nodiscard]] bool is_at_top() const { return stretch() == 1; }
  [[nodiscard]] Case rung() const;
  // The full length divided by the current length.
  [[nodiscard]] double stretch() const;
  // "11 projections, 1 iterations"
  [[nodiscard]] std::string describe() const;

  // Multiplies the length by about `growth`, which is clamped to [2, 16].
  void climb(double growth);

 private:
  struct Count {
    std::string name;
    std::int64_t full = 0;
    std::int64_t length = 0;

    // Above half of the full length, shortening saves too little.
    void set(std::int64_t wanted) { length = 2 * wanted > full ? full : wanted; }
    [[nodiscard]] bool is_short() const { return length < full; }
  };

  Case subject_;
  std::vector<Count> counts_;
};

}  // namespace triptych
