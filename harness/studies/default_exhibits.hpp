// The tables and plots that a study gets without asking for them.
#pragma once

#include <string>

#include "harness/studies/study.hpp"

namespace triptych {

// Tables of everything, and plots: along each axis, of the stages, and of time against error.
void add_default_exhibits(Study& study);

// Adds a table and plots of the speed-ups over that series, modelled on those of the times.
void add_speedups(const std::string& baseline, Study& study);

}  // namespace triptych
