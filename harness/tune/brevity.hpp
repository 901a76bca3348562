// How a tuning keeps each look at a candidate short.
#pragma once

#include <string>

#include "harness/measure/measurer.hpp"

namespace triptych {

// A few samples of `stage`, and fewer once it is plain that it takes more than `hopeless_ms`.
void sample_briefly(Sampler& sampler, const std::string& stage, double hopeless_ms);

struct Shortened {
  Case subject;
  std::string note;  // empty if the case is whole
};

// The case with as few views, or whatever its cost is linear in, as make a run last about
// `seconds`. One that is quick enough, or cannot be shortened, stays whole.
Shortened shorten(const Case& subject, double seconds, Measurer& measurer);

}  // namespace triptych
