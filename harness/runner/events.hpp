// What a runner tells its client while it works. Settings are written as in backends/error.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace triptych {

namespace events {

struct Remark {
  std::string text;
};

struct Warning {
  std::string text;
};

// Announces the steps (cases or tunings), with the expected duration of each in any unit.
struct Planned {
  std::vector<double> weights;
};

// Steps may be interleaved, so one step can start several times.
struct StepStarted {
  std::size_t step = 0;
  double share_done = 0;
  std::string label;
};

struct StepFinished {
  std::size_t step = 0;
  std::string outcome;
  bool is_notable = false;  // for example, a case that failed
};

// Progress of a run whose input is a sequence.
struct ItemsDone {
  std::string items;  // "particles"
  std::int64_t done = 0;
  std::int64_t total = 0;
};

// One iteration of an algorithm that records a history.
struct Iteration {
  std::size_t number = 0;  // from 1
  std::string figure;      // "residual"
  float value = 0;
};

}  // namespace events

using Event = std::variant<events::Remark, events::Warning, events::Planned, events::StepStarted,
                           events::StepFinished, events::ItemsDone, events::Iteration>;
using Listener = std::function<void(const Event&)>;

}  // namespace triptych
