#include "harness/report/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

// No time is trusted more closely than this, however small its spread, or if it has none.
constexpr double kLeastUncertainty = 0.02;
constexpr double kSlowFragments = 4;

struct Pair {
  Settings above;
  Settings below;

  bool operator==(const Pair&) const = default;
};

std::vector<Pair> pairs_of(const Claim& claim, const Study& study) {
  std::vector<Pair> pairs;
  for (const Settings& point : study.points(claim.where)) {
    const Pair pair{point.with(claim.time_of), point.with(claim.over)};
    if (pair.above != pair.below) add_once(pairs, pair);
  }
  return pairs;
}

// Views differ in cost, so a time scaled from n of them is trusted to one part in n.
double uncertainty_of(const Reading& reading) {
  const double of_scaling =
      reading.extrapolated && reading.length_run > 0 ? 1 / reading.length_run : 0;
  return std::max({kLeastUncertainty, reading.spread_ms / reading.ms, of_scaling});
}

class Court {
 public:
  Court(const Claim& claim, const Findings& findings, const MachineRecord& machine)
      : claim_(claim), findings_(findings), study_(findings.study), machine_(machine) {}

  [[nodiscard]] Verdict judge(const std::vector<Pair>& pairs) const {
    if (pairs.empty()) return {claim_.text, Outcome::cannot_tell, "it compares no cases"};
    for (const Pair& pair : pairs) {
      const std::string obstacle = obstacle_to(pair);
      if (!obstacle.empty()) return {claim_.text, Outcome::cannot_tell, obstacle};
    }
    return weigh(pairs);
  }

  // How much slower this card's fragment shaders are, if that is much and the pairs use one.
  [[nodiscard]] std::optional<double> fragment_handicap(const std::vector<Pair>& pairs) const {
    const auto gl = machine_.devices.find("gl");
    if (gl == machine_.devices.end() || claim_.stage == "startup") return std::nullopt;
    const auto slowdown = gl->second.traits.find("fragment_slowdown");
    if (slowdown == gl->second.traits.end() || slowdown->second < kSlowFragments) {
      return std::nullopt;
    }
    if (with_compute_shaders(pairs) == pairs) return std::nullopt;
    return slowdown->second;
  }

  [[nodiscard]] std::vector<Pair> with_compute_shaders(std::vector<Pair> pairs) const {
    const auto compute = std::ranges::find_if(study_.series, [](const Series& series) {
      return series.backend == Backend::gl && series.variant == "plain";
    });
    const std::string label = compute == study_.series.end() ? "" : compute->label;
    for (Pair& pair : pairs) {
      for (Settings* point : {&pair.above, &pair.below}) {
        if (study_.series_of(*point).variant == "fragment") point->set(kSeriesAxis, label);
      }
    }
    return pairs;
  }

 private:
  [[nodiscard]] const DeviceRecord& device_of(const Settings& point) const {
    return machine_.devices.at(to_string(study_.series_of(point).backend));
  }

  [[nodiscard]] std::string obstacle_to(const Settings& point) const {
    const Reading reading = findings_.read(point, claim_.stage);
    const std::string& series = point.text(kSeriesAxis);
    if (series.empty()) return "the study has no compute shader";
    if (reading.status.empty()) return series + " was not measured";
    if (!reading.ok()) return fmt::format("a case of {} has the status {}", series, reading.status);
    if (reading.ms <= 0) return fmt::format("{} has no {}", series, stage_label(claim_.stage));
    if (device_of(point).software) return "OpenGL ran in software, which tells nothing about a GPU";
    return "";
  }

  [[nodiscard]] std::string obstacle_to(const Pair& pair) const {
    for (const Settings& point : {pair.above, pair.below}) {
      if (std::string obstacle = obstacle_to(point); !obstacle.empty()) return obstacle;
    }
    const bool both_gpus = study_.series_of(pair.above).backend != Backend::cpu &&
                           study_.series_of(pair.below).backend != Backend::cpu;
    if (both_gpus && device_of(pair.above).card != device_of(pair.below).card) {
      return "CUDA and OpenGL ran on different GPUs";
    }
    const AxisNames linear{study_.linear_axis};
    const bool lengths_differ =
        study_.settings_at(pair.above).only(linear) != study_.settings_at(pair.below).only(linear);
    if (lengths_differ && is_extrapolated(pair)) {
      return fmt::format("a time was scaled along {}; measure it with --exact", study_.linear_axis);
    }
    return "";
  }

  [[nodiscard]] bool is_extrapolated(const Pair& pair) const {
    return findings_.read(pair.above, claim_.stage).extrapolated ||
           findings_.read(pair.below, claim_.stage).extrapolated;
  }

  [[nodiscard]] Verdict weigh(const std::vector<Pair>& pairs) const {
    const double least = claim_.at_least.value_or(0);
    const double most = claim_.at_most.value_or(std::numeric_limits<double>::infinity());
    std::vector<double> ratios;
    std::size_t inside = 0;
    std::size_t outside = 0;
    double noise = 0;
    for (const Pair& pair : pairs) {
      const Reading above = findings_.read(pair.above, claim_.stage);
      const Reading below = findings_.read(pair.below, claim_.stage);
      const double ratio =
          claim_.per_work ? below.throughput / above.throughput : above.ms / below.ms;
      const double slack = 1 + std::hypot(uncertainty_of(above), uncertainty_of(below));
      if (ratio / slack >= least && ratio * slack <= most) ++inside;
      if (ratio * slack < least || ratio / slack > most) ++outside;
      ratios.push_back(ratio);
      noise = std::max(noise, slack - 1);
    }
    const bool scaled =
        std::ranges::any_of(pairs, [&](const Pair& p) { return is_extrapolated(p); });
    const std::string evidence = describe(ratios, scaled);
    if (inside == pairs.size()) return {claim_.text, Outcome::holds, evidence};
    if (outside == 0) {
      return {claim_.text, Outcome::cannot_tell,
              evidence + fmt::format(", and an uncertainty of up to {:.0f} % leaves that open",
                                     100 * noise)};
    }
    const std::string misses = fmt::format(", which {} of {} miss", outside, pairs.size());
    return {claim_.text, Outcome::does_not_hold, evidence + (pairs.size() > 1 ? misses : "")};
  }

  [[nodiscard]] std::string describe(const std::vector<double>& ratios, bool scaled) const {
    std::vector<std::string> range{three_digits(std::ranges::min(ratios))};
    add_once(range, three_digits(std::ranges::max(ratios)));
    std::vector<std::string> bounds;
    if (claim_.at_least) bounds.push_back("at least " + format_number(*claim_.at_least));
    if (claim_.at_most) bounds.push_back("at most " + format_number(*claim_.at_most));
    return fmt::format("the ratio of {}{} is {}{}; the claim needs {}", stage_label(claim_.stage),
                       claim_.per_work ? " per unit of work" : "", join(range, " to "),
                       scaled ? kExtrapolatedMark : "", join(bounds, " and "));
  }

  const Claim& claim_;
  const Findings& findings_;
  const Study& study_;
  const MachineRecord& machine_;
};

}  // namespace

std::string to_string(Outcome outcome) {
  if (outcome == Outcome::holds) return "holds";
  return outcome == Outcome::does_not_hold ? "does not hold" : "cannot tell";
}

std::vector<Verdict> judge(const Claim& claim, const Findings& findings,
                           const MachineRecord& machine) {
  const Court court(claim, findings, machine);
  const std::vector<Pair> pairs = pairs_of(claim, findings.study);
  std::vector<Verdict> verdicts{court.judge(pairs)};
  if (const std::optional<double> handicap = court.fragment_handicap(pairs)) {
    verdicts.front().evidence += fmt::format(
        ". This card runs any fragment shader about {:.0f} times slower than a compute shader",
        *handicap);
    verdicts.push_back(court.judge(court.with_compute_shaders(pairs)));
    verdicts.back().claim = "The same, with a compute shader in place of the fragment shader.";
  }
  return verdicts;
}

}  // namespace triptych
