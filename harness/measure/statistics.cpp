#include "harness/measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace triptych {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const double below = sorted.at(static_cast<std::size_t>(std::floor(position)));
  const double above = sorted.at(static_cast<std::size_t>(std::ceil(position)));
  return std::lerp(below, above, position - std::floor(position));
}

// The x in [low, high] at which an increasing function reaches `target`.
double bisect(const std::function<double(double)>& rising, double target, double low, double high) {
  for (int step = 0; step < 60; ++step) {
    const double middle = std::midpoint(low, high);
    (rising(middle) < target ? low : high) = middle;
  }
  return low;
}

// The chance that Student's |t| is below √degrees · tan(angle). That is the integral of
// cos^(degrees − 1) up to the angle, over that up to π/2. Each step here raises the power by 2.
double student_share(double angle, int degrees) {
  const bool odd = degrees % 2 == 1;
  double share = odd ? 2 * angle / std::numbers::pi : std::sin(angle);
  double whole_integral = odd ? std::numbers::pi / 2 : 1;
  for (int power = odd ? 2 : 3; power < degrees; power += 2) {
    whole_integral *= (power - 1.0) / power;
    share += std::sin(angle) * std::pow(std::cos(angle), power - 1) / (power * whole_integral);
  }
  return share;
}

// The greatest k for which the k-th lowest and the k-th highest value enclose the median with this
// confidence, or 0. Each value falls below the median with probability 1/2.
int rank_of_ends(int count, double confidence) {
  double chance = std::pow(0.5, count);  // of exactly `rank` values below it
  double tail = chance;
  int rank = 0;
  while (2 * tail <= 1 - confidence) {
    chance *= static_cast<double>(count - rank) / (rank + 1);
    tail += chance;
    ++rank;
  }
  return rank;
}

double deviation_of_logarithms(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += std::log(value) / count;
  double squares = 0;
  for (const double value : values) squares += std::pow(std::log(value) - mean, 2);
  return std::sqrt(squares / (count - 1));
}

}  // namespace

Timing summarize_rounds(Rounds rounds) {
  std::erase_if(rounds, [](const std::vector<double>& round) { return round.empty(); });
  std::vector<double> all;
  std::vector<double> medians;
  for (const std::vector<double>& round : rounds) {
    all.insert(all.end(), round.begin(), round.end());
    medians.push_back(median_of(round));
  }
  std::ranges::sort(all);
  Timing timing{.median_ms = quantile(all, 0.5),
                .spread_ms = quantile(all, 0.75) - quantile(all, 0.25),
                .samples = static_cast<int>(all.size()),
                .rounds = std::move(rounds)};
  if (medians.size() > 1) {
    const auto [low, high] = median_interval(medians);
    timing.interval = {std::min(low, timing.median_ms), std::max(high, timing.median_ms)};
  }
  return timing;
}

Timing summarize(const std::vector<double>& samples_ms) {
  Rounds rounds;
  for (const double ms : samples_ms) rounds.push_back({ms});
  return summarize_rounds(std::move(rounds));
}

bool is_steady(const Timing& timing) {
  constexpr double kSteadyWidth = 0.04;
  if (!timing.interval) return false;
  return timing.interval->high - timing.interval->low <= kSteadyWidth * timing.median_ms;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile(values, 0.5);
}

Interval median_interval(std::vector<double> values, double confidence) {
  std::ranges::sort(values);
  const int count = static_cast<int>(values.size());
  if (const int rank = rank_of_ends(count, confidence); rank > 0) {
    return {values[rank - 1], values[count - rank]};
  }
  if (values.front() <= 0) return {values.front(), values.back()};  // log(0) is undefined.

  const double error = kMedianError * deviation_of_logarithms(values) / std::sqrt(count);
  const double factor = std::exp(student_t(confidence, count - 1) * error);
  const double median = quantile(values, 0.5);
  return {median / factor, median * factor};
}

double student_t(double confidence, int degrees_of_freedom) {
  const auto share = [&](double angle) { return student_share(angle, degrees_of_freedom); };
  const double angle = bisect(share, confidence, 0, std::numbers::pi / 2);
  return std::sqrt(degrees_of_freedom) * std::tan(angle);
}

double normal_z(double confidence) {
  return bisect([](double z) { return std::erf(z / std::numbers::sqrt2); }, confidence, 0, 10);
}

}  // namespace triptych
