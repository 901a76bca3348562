// A long problem is tuned on a part of it.
#pragma once

#include <string>

#include "harness/measure/measure.hpp"

namespace triptych {

struct Shortened {
  Case subject;
  std::string note;  // empty if the case is whole
};

// The case with as few views, or whatever its cost is linear in, as make a run last about
// `seconds`. It stays whole if that would not halve it, or if a file sets its length.
Shortened shorten(const Case& subject, double seconds, Executor& executor);

}  // namespace triptych
