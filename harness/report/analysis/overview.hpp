// One problem for each algorithm, with its time on each backend.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/results/reading.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// The variant that stands for its backend, wherever it was measured.
inline constexpr const char* kLeadingVariant = "tuned";

struct BackendTime {
  std::string variant;
  std::string device;
  Reading compute;
};

struct ProblemTimes {
  using Place = std::pair<std::size_t, Backend>;  // the run's index, and the backend

  const Algorithm* algorithm = nullptr;
  Settings problem;
  std::map<Place, BackendTime> by_place;
};

// Each algorithm's problem is the one that `tuned` solved on the most backends. Ties go to the one
// with the fewest scaled times, then to the default choices of method, then to the largest, and
// then to the one with the most defaults. A backend without a `tuned` case gets its fastest.
// Tunings do not count, as their samples are few.
std::vector<ProblemTimes> find_overview(const std::vector<StoredRun>& runs,
                                        const std::vector<Algorithm>& algorithms);

// Indices into the report's runs.
using RunIndices = std::vector<std::size_t>;

// The places, and the runs, that have a time for any of the problems.
std::set<ProblemTimes::Place> places_in(const std::vector<ProblemTimes>& problems);
RunIndices runs_in(const std::vector<ProblemTimes>& problems);

}  // namespace triptych
