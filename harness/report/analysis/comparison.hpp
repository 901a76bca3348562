// Two runs, case by case.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/report/analysis/change.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

inline constexpr const char* kBecomes = " → ";

struct ComparedStage {
  const Algorithm* algorithm = nullptr;
  std::string variant;  // with its backend
  Settings settings;    // "2 → 16" for a knob that differs
  std::string stage;
  Reading before;
  Reading after;
  bool on_wall_clock = false;
  Ratio ratio;
};

struct Comparison {
  std::vector<ComparedStage> stages;
  std::vector<std::string> only_before;  // descriptions of cases
  std::vector<std::string> only_after;
};

// Cases are matched ignoring their devices. Unmatched cases are then matched ignoring their knobs
// too, where that is unambiguous. Empty `stages` means all stages.
Comparison compare_runs(const StoredRun& before, const StoredRun& after,
                        const std::vector<std::string>& stages,
                        const std::vector<Algorithm>& algorithms);

}  // namespace triptych
