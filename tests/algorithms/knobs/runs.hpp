// An adder whose threads each take a run of pixels. The kernel knows the run's length when it is
// compiled and the launch when it runs, so pixels stay unwritten unless the two agree.
#pragma once

#include "algorithms/common/compile_time_knob.hpp"
#include "algorithms/increment/increment.hpp"

namespace triptych {

inline constexpr CompileTimeKnob<2, 1, 8> kRunLength{"run-length", "Pixels that a thread takes"};

inline VariantInfo adding_in_runs() {
  return {"runs", "", {kRunLength.knob()}, increment::kTolerance};
}

inline std::int64_t run_count(std::size_t pixels, const Settings& knobs) {
  return ceil_div(static_cast<std::int64_t>(pixels), knobs.integer(kRunLength.name));
}

Variant cuda_adding_in_runs();

}  // namespace triptych
