// Finds the best knobs of one variant for one problem.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/tune/finals.hpp"
#include "harness/tune/screener.hpp"

namespace triptych {

struct TuningTask {
  Case usual;              // with the default knobs, and those that the user has fixed
  Settings fixed;          // the knobs that the user has fixed
  std::vector<Axis> axes;  // the other knobs, with their candidates
  std::optional<Settings> previous_winner;  // It goes straight into the finals.
  double seconds = 0;
  Objective objective = Objective::time;
  Path journal;  // to resume from and add to; empty for none
};

struct Tuning {
  Case usual;                      // as it ran, which may be shorter than asked for
  std::vector<Screened> screened;  // without duplicates, in the order first tried
  std::size_t candidates = 1;
  std::size_t tried = 1;
  std::optional<Lead> lead;  // of the best finalist; nothing if there were no finals
  std::vector<std::string> notes;
  double seconds = 0;

  [[nodiscard]] const Settings& winner() const {
    return lead && lead->is_clear() ? lead->knobs : usual.knobs;
  }
  // Null for knobs that never ran.
  [[nodiscard]] const Measurement* measurement_of(const Settings& knobs) const;
};

// Every run is checked, and knobs that go wrong once cannot win.
Tuning tune(const TuningTask& task, Executor& executor);

}  // namespace triptych
