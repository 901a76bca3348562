// Times one case briefly with different knobs, and keeps the measurements.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/measure.hpp"
#include "harness/tune/journal.hpp"
#include "harness/tune/search.hpp"

namespace triptych {

enum class Objective : std::uint8_t { time, energy };

struct Screened {
  Case subject;
  Measurement measurement;
};

class Screener {
 public:
  Screener(Case usual, Executor& executor, Objective objective)
      : usual_(std::move(usual)), executor_(executor), objective_(objective) {}

  // Takes a few samples of `stage`, and stops early if it clearly exceeds `cutoff`. Knobs that have
  // ever failed get the cost kNever.
  Attempt screen(const Settings& knobs, const std::string& stage, double cutoff) {
    return record(measure(knobs, stage, cutoff));
  }
  // The two halves of that, for a caller that keeps a journal.
  Journal::Entry measure(const Settings& knobs, const std::string& stage, double cutoff);
  Attempt record(const Journal::Entry& entry);

  // Adds their energy to the measurement of knobs that have been screened.
  void add_energy(const Settings& knobs);
  // Lets the executor compile for these knobs before their turn.
  void announce(const std::vector<Settings>& candidates) const;

  // The minimum cost of repeating the latest screening, without one-off work such as making the
  // inputs.
  [[nodiscard]] double min_seconds() const { return min_seconds_; }
  // The cases in the order first screened, each with its fault or else its median measurement.
  [[nodiscard]] std::vector<Screened> cases() const;

 private:
  struct Screenings {
    Case subject;
    std::vector<Measurement> whole;
    std::vector<Measurement> in_parts;
    std::optional<Measurement> fault;
    std::optional<double> energy_mj;

    [[nodiscard]] Measurement summary() const;
  };

  [[nodiscard]] Case case_with(const Settings& knobs) const;
  Screenings& screenings_of(const Settings& knobs);

  Case usual_;
  Executor& executor_;
  Objective objective_;
  std::vector<Screenings> screenings_;
  std::map<Settings::Values, std::size_t> positions_;  // in screenings_
  double min_seconds_ = 0;
};

}  // namespace triptych
