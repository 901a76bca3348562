// A long problem is tuned on a part of it.
#pragma once

#include <string>

#include "harness/measure/measure.hpp"

namespace triptych {

struct Shortened {
  Case subject;
  std::string note;  // empty if the case is whole
};

// Cuts the number of views, or whichever count the cost is linear in, so that a run takes about
// `seconds`. The case is unchanged if that would not halve it, if a file sets its length, or if a
// knob depends on that count.
Shortened shorten(const Case& subject, double seconds, Executor& executor);

}  // namespace triptych
