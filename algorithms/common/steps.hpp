// Runs a list of steps that an algorithm has laid out for any backend. Each step has a `stage`.
#pragma once

#include <string_view>
#include <vector>

#include "algorithms/common/stage_clock.hpp"

namespace triptych {

// Calls `run` for each step, and times consecutive steps of one stage as one part. The steps of
// `outer_stage` get no part of their own, since the caller times that stage around the whole list.
template <class Step, class Run>
void run_by_stage(const std::vector<Step>& steps, StageClock& clock, const Run& run,
                  std::string_view outer_stage = "") {
  for (auto step = steps.begin(); step != steps.end();) {
    const std::string stage = step->stage;
    const auto run_stage = [&] {
      for (; step != steps.end() && step->stage == stage; ++step) run(*step);
    };
    if (stage == outer_stage) {
      run_stage();
    } else {
      clock.part(stage, run_stage);
    }
  }
}

}  // namespace triptych
