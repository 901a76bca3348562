#include "harness/report/change.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace triptych {
namespace {

// Two processes differ by more than the samples within either show.
constexpr double kWallClockUncertainty = 0.05;
constexpr double kJitterMs = 0.01;
// "Same" is said only where this much more or less would have shown.
constexpr double kMaxNoiseForSame = 0.1;

// Bonferroni's: the chance that noise passes for a change in any of the comparisons is `risk`.
double confidence_among(std::size_t comparisons, double risk) {
  return 1 - risk / static_cast<double>(std::max<std::size_t>(comparisons, 1));
}

// A lower clock on the slower side explains a change up to the ratio of the clocks.
Ratio allowing_for_throttling(Ratio ratio, const Reading& before, const Reading& after) {
  const bool slower = ratio.change == Change::slower;
  if (!slower && ratio.change != Change::faster) return ratio;
  const Reading& slow = slower ? after : before;
  const double explained = slow.throttle_factor((slower ? before : after).core_mhz);
  const double factor = slower ? ratio.value : 1 / ratio.value;
  if (explained == 1 || factor > explained * (1 + ratio.noise)) return ratio;
  ratio.change = Change::unclear;
  ratio.cause = std::string(slower ? "new" : "old") + " was " + slow.describe_throttle();
  return ratio;
}

bool differs_from_one(double value, const Uncertainty& uncertainty) {
  return value > 1 + uncertainty.below || value < 1 / (1 + uncertainty.above);
}

// `alone` is the ratio's uncertainty at kConfidence, and `among_all` allows for the other ratios.
Ratio classify(double value, const Uncertainty& alone, const Uncertainty& among_all) {
  Ratio ratio{.value = value, .noise = value >= 1 ? among_all.below : among_all.above};
  if (differs_from_one(value, among_all)) {
    ratio.change = value > 1 ? Change::slower : Change::faster;
  } else if (alone.larger() < kMaxNoiseForSame && std::abs(value - 1) < kMaxNoiseForSame) {
    ratio.change = Change::same;
  }
  return ratio;
}

}  // namespace

std::string to_string(Change change) {
  constexpr std::array kNames{"faster", "slower", "same", "unclear", "broken", "mended"};
  return kNames.at(static_cast<std::size_t>(change));
}

Ratio weigh_change(const Reading& before, const Reading& after,
                   const Circumstances& circumstances) {
  if (before.ok() != after.ok()) return {after.ok() ? Change::mended : Change::broken};
  if (!before.ok()) return {before.status == after.status ? Change::same : Change::unclear};

  const double jitter = kJitterMs / std::max(before.ms, after.ms);
  const double floor = std::max(jitter, circumstances.on_wall_clock ? kWallClockUncertainty : 0);
  const Uncertainty own = uncertainty_of_ratio(after.uncertainty().at_least(floor),
                                               before.uncertainty().at_least(floor))
                              .at_least(circumstances.scatter);
  // Only a slowdown fails a gate, so the risk of 5 % is on one side.
  const double widening =
      normal_z(confidence_among(circumstances.comparisons, 0.1)) / normal_z(kConfidence);
  const auto widened = [&](double share) {
    return std::pow(1 + share, std::max(widening, 1.0)) - 1;
  };
  const Ratio ratio = classify(after.ms / before.ms, own, {widened(own.below), widened(own.above)});
  return allowing_for_throttling(ratio, before, after);
}

// The risk is lower than for stored runs, since this is asked again after every round.
Ratio weigh_rounds(const std::vector<double>& ratios, const Reading& before, const Reading& after,
                   std::size_t comparisons) {
  const double value = median_of(ratios);
  const auto uncertainty_at = [&](double confidence) {
    const auto [low, high] = median_interval(ratios, confidence);
    return Uncertainty{.below = value / low - 1, .above = high / value - 1}.at_least(
        kMinUncertainty);
  };
  const Ratio ratio = classify(value, uncertainty_at(kConfidence),
                               uncertainty_at(confidence_among(comparisons, 0.02)));
  return allowing_for_throttling(ratio, before, after);
}

// The cap keeps a real slowdown of many cases from passing for noise.
double scatter_of(const std::vector<double>& ratios) {
  constexpr std::size_t kMinRatios = 5;
  constexpr double kMaxScatter = 0.15;
  constexpr double kDeviationPerMedianDistance = 1.4826;  // for normal noise
  if (ratios.size() < kMinRatios) return 0;
  const double centre = median_of(ratios);
  std::vector<double> distances;
  for (const double ratio : ratios) distances.push_back(std::abs(std::log(ratio / centre)));
  const double deviation = kDeviationPerMedianDistance * median_of(distances);
  return std::min(std::expm1(normal_z(kConfidence) * deviation), kMaxScatter);
}

}  // namespace triptych
