// Two runs, case by case.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/results/reading.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

enum class Change : std::uint8_t {
  faster,
  slower,
  same,
  unclear,
  broken,  // It had a time, and now is wrong, fails or is unsupported.
  mended,  // The other way round.
};

std::string to_string(Change change);

struct Ratio {
  Change change = Change::unclear;
  double value = 0;  // the new time over the old; 0 unless both are there
  double noise = 0;  // as a share of that
};

// `on_cpu` times depend on all else that the machine does, and so are trusted less.
Ratio weigh_change(const Reading& before, const Reading& after, bool on_cpu);

inline constexpr const char* kBecomes = " → ";

struct ComparedStage {
  const Algorithm* algorithm = nullptr;
  std::string variant;  // with its backend
  Settings settings;    // "2 → 16" for a knob that differs
  std::string stage;
  Reading before;
  Reading after;
  Ratio ratio;
};

struct Comparison {
  std::vector<ComparedStage> stages;
  std::vector<std::string> only_before;  // descriptions of cases
  std::vector<std::string> only_after;
};

// Cases are matched whatever their devices. One that has no partner is matched whatever its knobs,
// if that leaves no choice. With no `stages`, all are compared.
Comparison compare_runs(const StoredRun& before, const StoredRun& after,
                        const std::vector<std::string>& stages,
                        const std::vector<Algorithm>& algorithms);

}  // namespace triptych
