#include "harness/report/analysis/claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

constexpr double kSlowFragments = 4;

// Where a ratio stands, given how uncertain it is.
enum class RatioPosition : std::uint8_t { inside, outside, open };

class ClaimEvaluator {
 public:
  ClaimEvaluator(const Claim& claim, const Study& study, const Measured& run)
      : claim_(claim), study_(study), run_(run) {}

  [[nodiscard]] Verdict judge(const std::vector<Pair>& pairs) const {
    if (pairs.empty()) return leave_open("it compares no cases");
    for (const Pair& pair : pairs) {
      const std::string obstacle = obstacle_to(pair);
      if (!obstacle.empty()) return leave_open_for(obstacle, pair);
    }
    std::vector<Pair> scaled = pairs;
    std::erase_if(scaled, [&](const Pair& pair) { return !is_scaled_along_its_axis(pair); });
    if (scaled.empty()) return weigh(pairs);
    return leave_open(fmt::format("a time was scaled along {}; measure it with `exact`",
                                  join(study_.linear_axes, " or ")),
                      scaled);
  }

  // The slowdown of this card's fragment shaders, if it is large and the pairs use one.
  [[nodiscard]] std::optional<double> fragment_handicap(const std::vector<Pair>& pairs) const {
    const auto gl = run_.machine.devices.find("gl");
    if (gl == run_.machine.devices.end() || claim_.stage == "startup") return std::nullopt;
    const auto slowdown = gl->second.traits.find("fragment_slowdown");
    if (slowdown == gl->second.traits.end() || slowdown->second < kSlowFragments) {
      return std::nullopt;
    }
    if (with_compute_shaders(pairs, study_) == pairs) return std::nullopt;
    return slowdown->second;
  }

 private:
  [[nodiscard]] Verdict leave_open(const std::string& reason, std::vector<Pair> pairs = {}) const {
    return {claim_.text, Outcome::cannot_tell, reason, std::move(pairs), reason};
  }

  // A summary need not name each series of a backend that could not run.
  [[nodiscard]] Verdict leave_open_for(const std::string& obstacle, const Pair& pair) const {
    Verdict verdict = leave_open(obstacle);
    for (const Settings& point : {pair.below, pair.above}) {
      if (point.text(kSeriesAxis).empty() || run_.find(point) != nullptr) continue;
      verdict.reason =
          "a case on " + to_string(study_.series_of(point).backend) + " was not measured";
    }
    return verdict;
  }

  // Whether the variant has fused the claim's stage with others.
  [[nodiscard]] bool is_fused(const Settings& point) const {
    if (!contains(study_.algorithm->own_stages, claim_.stage)) return false;
    if (!run_.read(point, "compute").ok()) return false;
    if (run_.read(point, claim_.stage).status.empty()) return true;
    const Series& series = study_.series_of(point);
    const Variant* variant = find_variant(*study_.algorithm, series.backend, series.variant);
    return variant != nullptr && contains(variant->fused_stages, claim_.stage);
  }

  // A fused stage takes anything up to the whole of `compute`.
  [[nodiscard]] Reading read(const Settings& point) const {
    if (!is_fused(point)) return run_.read(point, claim_.stage);
    Reading whole = run_.read(point, "compute");
    whole.interval = {0, whole.ms * (1 + whole.uncertainty().above)};
    return whole;
  }

  [[nodiscard]] std::string describe_fusion(const Pair& pair) const {
    for (const Settings& point : {pair.above, pair.below}) {
      if (!is_fused(point)) continue;
      return fmt::format(". {} has no {} of its own, so all its computing stands for that",
                         point.text(kSeriesAxis), stage_label(claim_.stage));
    }
    return "";
  }

  [[nodiscard]] const DeviceRecord& device_of(const Settings& point) const {
    return run_.machine.devices.at(to_string(study_.series_of(point).backend));
  }

  [[nodiscard]] std::string obstacle_to(const Settings& point) const {
    const Reading reading = read(point);
    const std::string& series = point.text(kSeriesAxis);
    if (series.empty()) return "the study has no such series";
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
    return mismatch_of_devices(pair);
  }

  [[nodiscard]] bool is_scaled_along_its_axis(const Pair& pair) const {
    const AxisNames& linear = study_.linear_axes;
    const bool lengths_differ =
        study_.settings_at(pair.above).only(linear) != study_.settings_at(pair.below).only(linear);
    return lengths_differ && caveats_of(pair).extrapolated;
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

  [[nodiscard]] Caveats caveats_of(const Pair& pair) const {
    if (!claim_.figure.empty()) return {};
    return read(pair.above).caveats() | read(pair.below).caveats();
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
    const Reading above = read(pair.above);
    const Reading below = read(pair.below);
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

  [[nodiscard]] Uncertainty uncertainty_of(const Pair& pair) const {
    if (!claim_.figure.empty()) return {};
    const Uncertainty above = read(pair.above).uncertainty();
    if (claim_.share_of)
      return uncertainty_of_ratio(Uncertainty().at_least(kMinUncertainty), above);
    return uncertainty_of_ratio(above, read(pair.below).uncertainty());
  }

  [[nodiscard]] RatioPosition position_of_ratio(double ratio,
                                                const Uncertainty& uncertainty) const {
    const double min_ratio = claim_.at_least.value_or(0);
    const double max_ratio = claim_.at_most.value_or(std::numeric_limits<double>::infinity());
    const double low = ratio / (1 + uncertainty.below);
    const double high = ratio * (1 + uncertainty.above);
    if (high < min_ratio || low > max_ratio) return RatioPosition::outside;
    return low >= min_ratio && high <= max_ratio ? RatioPosition::inside : RatioPosition::open;
  }

  // Empty unless the pair's outcome could differ on a GPU that kept its full clock.
  [[nodiscard]] std::string throttling_that_matters(const Pair& pair) const {
    if (!caveats_of(pair).throttled) return "";
    const Reading above = read(pair.above);
    const Reading below = read(pair.below);
    const double ratio = ratio_of(pair);
    const double full_mhz = run_.full_core_mhz();
    const double change = claim_.share_of
                              ? above.throttle_factor(full_mhz)
                              : below.throttle_factor(full_mhz) / above.throttle_factor(full_mhz);
    // A memory-bound kernel slows less than the clock does, so any part of `change` may apply.
    const Uncertainty known = uncertainty_of(pair);
    const Uncertainty widened{.below = (1 + known.below) / std::min(change, 1.0) - 1,
                              .above = (1 + known.above) * std::max(change, 1.0) - 1};
    if (position_of_ratio(ratio, widened) == position_of_ratio(ratio, known)) return "";

    const bool is_above = above.throttle_factor(full_mhz) >= below.throttle_factor(full_mhz);
    return fmt::format("{} was {}, which could explain that",
                       (is_above ? pair.above : pair.below).text(kSeriesAxis),
                       (is_above ? above : below).describe_throttle());
  }

  [[nodiscard]] Verdict weigh(const std::vector<Pair>& pairs) const {
    std::vector<Pair> open;
    std::size_t outside = 0;
    double noise = 0;
    std::string throttling;
    for (const Pair& pair : pairs) {
      if (std::string cause = throttling_that_matters(pair); !cause.empty()) {
        throttling = std::move(cause);
        continue;
      }
      const RatioPosition standing = position_of_ratio(ratio_of(pair), uncertainty_of(pair));
      if (standing == RatioPosition::outside) ++outside;
      if (standing != RatioPosition::open) continue;
      open.push_back(pair);
      noise = std::max(noise, uncertainty_of(pair).larger());
    }
    Verdict verdict = describe(pairs);
    const std::string fusion = describe_fusion(pairs.front());
    if (outside > 0) {
      const std::string misses = fmt::format(", which {} of {} miss", outside, pairs.size());
      verdict.outcome = Outcome::does_not_hold;
      verdict.evidence += (pairs.size() > 1 ? misses : "") + fusion;
    } else if (!throttling.empty()) {
      verdict.reason = "throttling could explain it";
      verdict.evidence += ". " + throttling;
    } else if (open.empty()) {
      verdict.outcome = Outcome::holds;
      verdict.evidence += fusion;
    } else if (!fusion.empty()) {
      verdict.reason = "the stage is fused with others";
      verdict.evidence += fusion;
    } else {
      verdict.reason = fmt::format("uncertain by up to {:.0f} %", 100 * noise);
      verdict.evidence +=
          fmt::format(", and an uncertainty of up to {:.0f} % leaves that open", 100 * noise);
      verdict.open_pairs = open;
    }
    return verdict;
  }

  // What was measured and what is needed, with no outcome yet.
  [[nodiscard]] Verdict describe(const std::vector<Pair>& pairs) const {
    std::vector<double> ratios;
    Caveats caveats;
    for (const Pair& pair : pairs) {
      ratios.push_back(ratio_of(pair));
      caveats = caveats | caveats_of(pair);
    }
    std::vector<std::string> range{three_digits(std::ranges::min(ratios))};
    add_once(range, three_digits(std::ranges::max(ratios)));

    Verdict verdict{.claim = claim_.text,
                    .measured = join(range, " to ") + marks_of(caveats),
                    .bounds = describe_bounds()};
    verdict.evidence =
        fmt::format("{} is {}; the claim needs {}", quantity(), verdict.measured, verdict.bounds);
    return verdict;
  }

  [[nodiscard]] std::string describe_bounds() const {
    const std::string least = format_number(claim_.at_least.value_or(0));
    const std::string most = format_number(claim_.at_most.value_or(0));
    if (claim_.at_least && claim_.at_most) return least + " to " + most;
    return claim_.at_least ? "at least " + least : "at most " + most;
  }

  const Claim& claim_;
  const Study& study_;
  const Measured& run_;
};

}  // namespace

std::vector<Verdict> judge(const Claim& claim, const Study& study, const Measured& run) {
  const ClaimEvaluator evaluator(claim, study, run);
  const std::vector<Pair> pairs = pairs_of(claim, study);
  std::vector<Verdict> verdicts{evaluator.judge(pairs)};
  if (const std::optional<double> handicap = evaluator.fragment_handicap(pairs)) {
    verdicts.front().evidence += fmt::format(
        ". This card runs any fragment shader about {:.0f} times slower than a compute shader",
        *handicap);
    verdicts.push_back(evaluator.judge(with_compute_shaders(pairs, study)));
    verdicts.back().condition = "with a compute shader in place of the fragment shader";
  }
  if (const std::vector<Pair> tuned = with_tuned_cpu(pairs, study); tuned != pairs) {
    verdicts.push_back(evaluator.judge(tuned));
    verdicts.back().condition = "against the best CPU code on all threads";
  }
  return verdicts;
}

}  // namespace triptych
