#include "harness/report/analysis/change.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace triptych {
namespace {

// Two processes differ by more than the samples within either show.
constexpr double kWallClockUncertainty = 0.05;
constexpr double kJitterMs = 0.01;
// The verdict is "same" only if a relative change of this size would have been detected.
constexpr double kMaxNoiseForSame = 0.1;

// Bonferroni correction: the chance that noise passes for a change in any of the comparisons is
// `risk`.
double confidence_among(std::size_t comparisons, double risk) {
  return 1 - risk / static_cast<double>(std::max<std::size_t>(comparisons, 1));
}

// Only a slowdown fails a gate, so the risk of 5 % is on one side.
Uncertainty widened(const Uncertainty& alone, std::size_t comparisons) {
  const double z = normal_z(confidence_among(comparisons, 0.1));
  const double power = std::max(z / normal_z(kConfidence), 1.0);
  return {std::pow(1 + alone.below, power) - 1, std::pow(1 + alone.above, power) - 1};
}

double min_uncertainty(const Reading& before, const Reading& after) {
  return std::max(kMinUncertainty, kJitterMs / std::max(before.ms, after.ms));
}

// Noise only adds time, so the true time is at least the fastest sample less one sample's `noise`,
// however wide the interval. Returns how far that bound lies below the median, as a share.
double down_to_fastest(const Reading& reading, double noise) {
  if (reading.fastest_ms <= 0) return std::numeric_limits<double>::infinity();
  return reading.ms / reading.fastest_ms * (1 + noise) - 1;
}

// Times that are scaled from the same views are out by the same factor.
double uncertainty_from_scaling(const Reading& before, const Reading& after) {
  if (before.length_run == after.length_run) return 0;
  return std::hypot(before.scaling_uncertainty(), after.scaling_uncertainty());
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

Ratio compare_times(const Reading& before, const Reading& after,
                    const NoiseSources& noise_sources) {
  if (before.ok() != after.ok()) return {after.ok() ? Change::mended : Change::broken};
  if (!before.ok()) return {before.status == after.status ? Change::same : Change::unclear};

  const double floor = std::max(min_uncertainty(before, after),
                                noise_sources.on_wall_clock ? kWallClockUncertainty : 0);
  const auto of_ratio = [&](const Uncertainty& top, const Uncertainty& bottom) {
    return uncertainty_of_ratio(top.at_least(floor), bottom.at_least(floor))
        .at_least(noise_sources.scatter);
  };
  const Uncertainty alone = of_ratio(after.sampling_uncertainty(), before.sampling_uncertainty());
  const Uncertainty of_single_samples =
      of_ratio(uncertainty_of_one_sample(after.ms), uncertainty_of_one_sample(before.ms));

  const Uncertainty single_among_all = widened(of_single_samples, noise_sources.comparisons);
  Uncertainty among_all = widened(alone, noise_sources.comparisons);
  among_all.below = std::min(among_all.below, down_to_fastest(after, single_among_all.below));
  among_all.above = std::min(among_all.above, down_to_fastest(before, single_among_all.above));

  const double scaling = uncertainty_from_scaling(before, after);
  const Ratio ratio =
      classify(after.ms / before.ms, alone.at_least(scaling), among_all.at_least(scaling));
  return allowing_for_throttling(ratio, before, after);
}

// The risk is lower than for stored runs, since this is asked again after every round.
Ratio compare_rounds(const std::vector<double>& ratios, const Reading& before, const Reading& after,
                     std::size_t comparisons) {
  const double value = median_of(ratios);
  if (ratios.size() < 2) return {.value = value};
  const auto uncertainty_at = [&](double confidence) {
    const auto [low, high] = median_interval(ratios, confidence);
    const Uncertainty own{.below = value / low - 1, .above = high / value - 1};
    return own.at_least(min_uncertainty(before, after));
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
