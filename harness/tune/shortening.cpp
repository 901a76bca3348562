#include "harness/tune/shortening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "backends/support/text.hpp"
#include "harness/measure/sampling/ladder.hpp"

namespace triptych {
namespace {

constexpr double kWorthWarmingSeconds = 0.5;

// Nothing if it does not run, or cannot be posed.
std::optional<StageTime> total_time(const Case& subject, Executor& executor) {
  std::optional<StageTime> total;
  try {
    measure_by(executor, subject, [&](RunLog& log) {
      log.start_round();
      log.add_sample(executor.run(RunKind::plain));
      if (log.is_right() && log.seconds() < kWorthWarmingSeconds)
        log.add_sample(executor.run(RunKind::plain));
      total = log.last().times.at("total");
    });
  } catch (const Error&) {
    return std::nullopt;
  }
  return total;
}

// The least length at which all the knobs act as they do at the full one.
std::int64_t least_length(const Variant& variant, const std::string& axis, std::int64_t full) {
  std::int64_t least = 1;
  for (const Knob& knob : variant.knobs) {
    if (contains(knob.depends_on, axis)) return full;
    if (knob.least_counts.has(axis)) least = std::max(least, knob.least_counts.integer(axis));
  }
  return least;
}

}  // namespace

Shortened shorten(const Case& subject, double seconds, Executor& executor) {
  const Settings settings = executor.pose(subject).settings;
  const std::string axis = linear_axis_of(*subject.algorithm, settings);
  if (axis.empty()) return {subject};
  const std::int64_t full_length = settings.integer(axis);
  const auto least = static_cast<double>(least_length(*subject.variant, axis, full_length));
  if (2 * least >= static_cast<double>(full_length)) return {subject};

  const std::optional<StageTime> one = total_time(with_length(subject, axis, 1), executor);
  if (!one) return {subject};
  const double affordable =
      std::max(std::max(1000 * seconds, one->fixed_ms) / one->linear_ms, least);
  if (!(2 * affordable < static_cast<double>(full_length))) return {subject};

  const std::int64_t length = typical_length(static_cast<std::int64_t>(affordable), full_length);
  return {with_length(subject, axis, length),
          fmt::format("timed on {} of {} {}", length, full_length, axis)};
}

}  // namespace triptych
