// How near each kernel comes to what its device can do.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/results/reading.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// One stage of one case. Both amounts are in billions per second.
struct KernelShare {
  Row row;
  Caveats caveats;
  Amounts rates;
  Amounts ceilings;

  // "cuda tuned", or "cuda tuned, repack"
  [[nodiscard]] std::string label() const;
  // The resource of which it uses the largest share, and that share.
  [[nodiscard]] Resource binding() const;
  [[nodiscard]] double share() const;
  // Whether it far exceeds a ceiling that no cache can lift, so that the ceiling must be wrong.
  [[nodiscard]] bool refutes_a_ceiling() const;
};

// One entry for each stage of each variant that has rates and ceilings, from the best case on its
// largest problem. Small problems say little, since they leave a device idle.
std::vector<KernelShare> find_shares(const StoredRun& run, const Algorithm& algorithm);

}  // namespace triptych
