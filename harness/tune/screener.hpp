// Takes short looks at one case with different knobs, and keeps what it sees.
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

  // A few samples of `stage`, and fewer once it is plain that it takes more than `hopeless_ms`.
  // Knobs that have ever gone wrong get no time.
  Attempt look(const Settings& knobs, const std::string& stage, double hopeless_ms);

  // What the shortest kind of look would have cost in place of the latest, without all that happens
  // only once, such as making the inputs.
  [[nodiscard]] double min_seconds() const { return min_seconds_; }
  // In the order of their first looks. Each has its fault if it had one, or else its median look.
  [[nodiscard]] std::vector<Screened> cases() const;

 private:
  struct Looks {
    Case subject;
    std::vector<Measurement> whole;
    std::vector<Measurement> in_parts;
    std::optional<Measurement> fault;

    [[nodiscard]] Measurement summary() const;
  };

  Looks& looks_at(const Case& subject);

  Case usual_;
  Executor& executor_;
  std::vector<Looks> looks_;
  double min_seconds_ = 0;
};

}  // namespace triptych
