#include "algorithms/ct/conjugate_rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace triptych::ct {
namespace {

constexpr double kHalfTurn = std::numbers::pi;
// The cost of values that have nothing to do with each other.
constexpr double kUnrelated = 1;

struct PairSums {
  double count = 0;
  double values = 0;
  double squares = 0;
  double squared_differences = 0;

  void add(double one, double other) {
    ++count;
    values += one + other;
    squares += one * one + other * other;
    squared_differences += (one - other) * (one - other);
  }

  [[nodiscard]] double squared_deviations() const {
    return count > 0 ? squares - values * values / (2 * count) : 0;
  }
};

// The place of a parabola's vertex, in steps from the middle of three points.
double vertex_of(double before, double middle, double after) {
  const double curvature = before - 2 * middle + after;
  return curvature > 0 ? std::clamp((before - after) / (2 * curvature), -0.5, 0.5) : 0;
}

}  // namespace

// A short scan's views are continued by half a gap at each end. That is enough for half a turn of a
// parallel beam, whose last view is one gap short of the first one's opposite.
ConjugateRays::ConjugateRays(const std::vector<double>& degrees, double fan_per_column)
    : stations_(stations_of(degrees)),
      fan_per_column_(fan_per_column),
      first_angle_(stations_.front().angle),
      last_angle_(first_angle_ + 2 * kHalfTurn) {
  if (stations_.back().gap_after <= widest_even_gap(stations_)) {
    stations_.push_back({.angle = last_angle_, .views = stations_.front().views});
    return;
  }
  constexpr double kRoomForJitter = 1.5;
  first_angle_ -= stations_.front().gap_after / 2;
  last_angle_ = stations_.back().angle + kRoomForJitter * stations_.rbegin()[1].gap_after / 2;
}

double ConjugateRays::Blend::of(const Sinogram& sinogram, std::int64_t column) const {
  const double own = sinogram.at(view, column);
  return own + share_of_next * (sinogram.at(next_view, column) - own);
}

std::optional<ConjugateRays::Blend> ConjugateRays::blend_at(double angle) const {
  if (angle >= first_angle_ + 2 * kHalfTurn) angle -= 2 * kHalfTurn;
  if (angle > last_angle_) return std::nullopt;
  const auto next = std::ranges::upper_bound(stations_.begin() + 1, stations_.end() - 1, angle, {},
                                             &Station::angle);
  const Station& before = next[-1];
  return Blend{static_cast<std::int64_t>(before.views.front()),
               static_cast<std::int64_t>(next->views.front()),
               (angle - before.angle) / (next->angle - before.angle)};
}

// Some of those from which a ray may be measured again later in the scan.
std::vector<double> ConjugateRays::trial_angles(std::int64_t columns) const {
  constexpr std::int64_t kMaxTrials = 180;
  const double fan = 2 * std::atan(std::abs(fan_per_column_) * static_cast<double>(columns) / 2);
  std::vector<double> all{first_angle_};
  for (const Station& station : std::span(stations_).first(stations_.size() - 1)) {
    const bool may_recur = is_whole_turn() || station.angle + kHalfTurn - fan <= last_angle_;
    if (may_recur && station.angle > first_angle_) all.push_back(station.angle);
  }
  std::vector<double> some;
  for (const std::int64_t i : evenly_spread(std::ssize(all), kMaxTrials)) some.push_back(all[i]);
  return some;
}

// The ray at fan angle γ comes again in the mirrored column, 180° − 2γ later.
std::optional<Disagreement> ConjugateRays::disagreement(const Sinogram& sinogram,
                                                        double axis) const {
  const std::int64_t mirror = std::llround(2 * axis);
  const std::int64_t first = std::max<std::int64_t>(mirror - (sinogram.columns() - 1), 0);
  const std::int64_t last = mirror - first;
  std::vector<double> delays;
  for (std::int64_t column = first; column <= last; ++column) {
    const double from_axis = static_cast<double>(2 * column - mirror) / 2;
    delays.push_back(kHalfTurn - 2 * std::atan(from_axis * fan_per_column_));
  }

  double pairs = 0;
  Disagreement sums;
  for (const double angle : trial_angles(sinogram.columns())) {
    const std::optional<Blend> earlier = blend_at(angle);
    PairSums in_view;
    for (std::int64_t column = first; earlier && column <= last; ++column) {
      if (const std::optional<Blend> later = blend_at(angle + delays[column - first])) {
        in_view.add(earlier->of(sinogram, column), later->of(sinogram, mirror - column));
      }
    }
    pairs += in_view.count;
    sums.mean_square += in_view.squared_differences;
    sums.variance += in_view.squared_deviations();
  }
  constexpr double kMinPairs = 8;
  if (pairs < kMinPairs || last - first < 3) return std::nullopt;
  return Disagreement{sums.mean_square / pairs, sums.variance / (2 * pairs), pairs};
}

// One less the pairs' correlation. The `floor` keeps empty air from agreeing with itself.
double ConjugateRays::cost(const Sinogram& sinogram, double axis, double floor) const {
  const std::optional<Disagreement> found = disagreement(sinogram, axis);
  return found ? (found->mean_square + floor) / (2 * found->variance + floor) : kUnrelated;
}

// Every half column of a coarse sinogram is tried, and then those near the best on ever finer ones.
std::optional<double> ConjugateRays::find_axis(const Sinogram& sinogram) const {
  constexpr std::int64_t kMaxCoarseColumns = 160;
  constexpr double kMaxCost = 0.5;
  double from = 0;
  auto to = static_cast<double>(sinogram.columns() - 1);
  if (sinogram.columns() > kMaxCoarseColumns) {
    ConjugateRays coarse = *this;
    coarse.fan_per_column_ *= 2;
    const std::optional<double> rough = coarse.find_axis(sinogram.halved());
    if (!rough) return std::nullopt;
    from = std::round(2 * *rough) - 2;
    to = from + 5;
  }

  const double floor = 1e-4 * sinogram.variance();
  std::vector<double> costs(std::llround(2 * (to - from)) + 1);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < costs.size(); ++i) {
    costs[i] = cost(sinogram, from + static_cast<double>(i) / 2, floor);
  }
  const auto best = std::ranges::min_element(costs);
  if (sinogram.columns() <= kMaxCoarseColumns && !(*best < kMaxCost)) return std::nullopt;
  const bool inner = best != costs.begin() && best + 1 != costs.end();
  const double fraction = inner ? vertex_of(best[-1], best[0], best[1]) : 0;
  return from + (static_cast<double>(best - costs.begin()) + fraction) / 2;
}

}  // namespace triptych::ct
