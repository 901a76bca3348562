// Times one case briefly with different knobs, and keeps the measurements.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/measure.hpp"
#include "harness/tune/search.hpp"

namespace triptych {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Screened {
  Case subject;
  Measurement measurement;
};

class Screener {
 public:
  Screener(Case usual, Executor& executor) : usual_(std::move(usual)), executor_(executor) {}

  // Takes a few samples of `stage`, and stops early if it clearly exceeds `cutoff_ms`. Knobs that
  // have ever failed get the time kNever.
  Attempt screen(const Settings& knobs, const std::string& stage, double cutoff_ms);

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

    [[nodiscard]] Measurement summary() const;
  };

  Screenings& screenings_of(const Case& subject);

  Case usual_;
  Executor& executor_;
  std::vector<Screenings> screenings_;
  double min_seconds_ = 0;
};

}  // namespace triptych
