// Ever longer versions of a case, along counts that its cost is linear in. The first of those grows
// to its full length before the next one grows at all.
#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.hpp"

namespace triptych {

// Near the wanted one, to stand for the full one. It is odd, which keeps evenly spread views off
// the volume's axes, or twice an odd one if the full scan has each view's opposite.
std::int64_t typical_length(std::int64_t wanted, std::int64_t full);

class Ladder {
 public:
  // Starts at the shortest. Axes that the case does not set are left out.
  Ladder(Case subject, const std::vector<std::string>& axes);

  [[nodiscard]] bool is_at_top() const { return stretch() == 1; }
  [[nodiscard]] Case rung() const;
  // The whole case's length over this rung's.
  [[nodiscard]] double stretch() const;
  // "11 projections, 1 iterations"
  [[nodiscard]] std::string describe() const;

  // To about so many times the length, from 2 to 16.
  void climb(double growth);

 private:
  struct Count {
    std::string name;
    std::int64_t full = 0;
    std::int64_t length = 0;

    // More than half is not worth scaling from.
    void set(std::int64_t wanted) { length = 2 * wanted > full ? full : wanted; }
    [[nodiscard]] bool is_short() const { return length < full; }
  };

  Case subject_;
  std::vector<Count> counts_;
};

}  // namespace triptych
