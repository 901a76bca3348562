#include "harness/report/claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

constexpr double kSlowFragments = 4;

// Twice the same point, for a claim that is about no ratio.
struct Pair {
  Settings above;
  Settings below;

  bool operator==(const Pair&) const = default;
};

std::vector<Pair> pairs_of(const Claim& claim, const Study& study) {
  std::vector<Pair> pairs;
  for (const Settings& point : study.points(claim.where)) {
    const Pair pair{point.with(claim.time_of), point.with(claim.over)};
    if (pair.above != pair.below || !claim.is_ratio()) add_once(pairs, pair);
  }
  return pairs;
}

class Court {
 public:
  Court(const Claim& claim, const Study& study, const Measured& run)
      : claim_(claim), study_(study), run_(run) {}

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
    const auto gl = run_.machine.devices.find("gl");
    if (gl == run_.machine.devices.end() || claim_.stage == "startup") return std::nullopt;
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
    return run_.machine.devices.at(to_string(study_.series_of(point).backend));
  }

  [[nodiscard]] std::string obstacle_to(const Settings& point) const {
    const Reading reading = run_.read(point, claim_.stage);
    const std::string& series = point.text(kSeriesAxis);
    if (series.empty()) return "the study has no compute shader";
    if (reading.status.empty()) return series + " was not measured";
    if (!reading.ok()) return fmt::format("a case of {} has the status {}", series, reading.status);
    if (reading.ms <= 0) return fmt::format("{} has no {}", series, stage_label(claim_.stage));
    if (!claim_.figure.empty() && !run_.figure(point, claim_.figure)) {
      return fmt::format("{} has no {}", series, claim_.figure);
    }
    if (device_of(point).software) return "OpenGL ran in software, which tells nothing about a GPU";
    if (claim_.share_of && !(share_at(point, *claim_.share_of) > 0)) {
      return fmt::format("{} has no rate or no ceiling for that", series);
    }
    return "";
  }

  [[nodiscard]] std::string obstacle_to(const Pair& pair) const {
    for (const Settings& point : {pair.above, pair.below}) {
      if (std::string obstacle = obstacle_to(point); !obstacle.empty()) return obstacle;
    }
    if (std::string obstacle = mismatch_of_devices(pair); !obstacle.empty()) return obstacle;
    const AxisNames& linear = study_.linear_axes;
    const bool lengths_differ =
        study_.settings_at(pair.above).only(linear) != study_.settings_at(pair.below).only(linear);
    if (lengths_differ && is_extrapolated(pair)) {
      return fmt::format("a time was scaled along {}; measure it with --exact",
                         join(linear, " or "));
    }
    return "";
  }

  // The shards of a run may each have had a device of their own.
  [[nodiscard]] std::string mismatch_of_devices(const Pair& pair) const {
    const Row& above = run_.find(pair.above)->front();
    const Row& below = run_.find(pair.below)->front();
    const Backend one = study_.series_of(pair.above).backend;
    const Backend other = study_.series_of(pair.below).backend;
    if (one == other) {
      return cell(above, "device") == cell(below, "device") ? ""
                                                            : "its cases ran on unlike devices";
    }
    const bool both_gpus = one != Backend::cpu && other != Backend::cpu;
    const bool apart = both_gpus && cell(above, kCardCell) != cell(below, kCardCell);
    return apart ? "CUDA and OpenGL ran on different GPUs" : "";
  }

  [[nodiscard]] bool is_extrapolated(const Pair& pair) const {
    return run_.read(pair.above, claim_.stage).extrapolated ||
           run_.read(pair.below, claim_.stage).extrapolated;
  }

  [[nodiscard]] double share_at(const Settings& point, Resource resource) const {
    const Amounts ceilings = device_of(point).ceilings();
    for (const Row& row : *run_.find(point)) {
      if (cell(row, "stage") != claim_.stage || !ceilings.contains(resource)) continue;
      return number_in(row, names_of(resource).key) / ceilings.at(resource);
    }
    return 0;
  }

  [[nodiscard]] double ratio_of(const Pair& pair) const {
    if (claim_.share_of) return share_at(pair.above, *claim_.share_of);
    if (!claim_.figure.empty()) {
      const double below =
          claim_.is_ratio() ? run_.figure(pair.below, claim_.figure).value_or(0) : 1;
      return run_.figure(pair.above, claim_.figure).value_or(0) / below;
    }
    const Reading above = run_.read(pair.above, claim_.stage);
    const Reading below = run_.read(pair.below, claim_.stage);
    return claim_.per_work ? below.throughput / above.throughput : above.ms / below.ms;
  }

  [[nodiscard]] std::string quantity() const {
    if (claim_.share_of) {
      return fmt::format("the share of the {} ceiling in use", names_of(*claim_.share_of).label);
    }
    if (!claim_.figure.empty())
      return (claim_.is_ratio() ? "the ratio of " : "the ") + claim_.figure;
    return "the ratio of " + stage_label(claim_.stage) +
           (claim_.per_work ? " per unit of work" : "");
  }

  [[nodiscard]] Verdict weigh(const std::vector<Pair>& pairs) const {
    const double least = claim_.at_least.value_or(0);
    const double most = claim_.at_most.value_or(std::numeric_limits<double>::infinity());
    std::vector<double> ratios;
    std::size_t inside = 0;
    std::size_t outside = 0;
    double noise = 0;
    for (const Pair& pair : pairs) {
      const Reading above = run_.read(pair.above, claim_.stage);
      const Reading below = run_.read(pair.below, claim_.stage);
      const double ratio = ratio_of(pair);
      const double slack =
          claim_.figure.empty() ? 1 + std::hypot(above.uncertainty(), below.uncertainty()) : 1;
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
    return fmt::format("{} is {}{}; the claim needs {}", quantity(), join(range, " to "),
                       scaled ? kExtrapolatedMark : "", join(bounds, " and "));
  }

  const Claim& claim_;
  const Study& study_;
  const Measured& run_;
};

}  // namespace

std::vector<Verdict> judge(const Claim& claim, const Study& study, const Measured& run) {
  const Court court(claim, study, run);
  const std::vector<Pair> pairs = pairs_of(claim, study);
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
