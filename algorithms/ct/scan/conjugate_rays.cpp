#include "algorithms/ct/scan/conjugate_rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace triptych::ct {
namespace {

constexpr double kHalfTurn = std::numbers::pi;
// The least distance between the outermost pair of columns, for an axis to be judged.
constexpr std::int64_t kMinColumnsApart = 3;

// Over the pairs of one view and band.
struct PairSums {
  double count = 0;
  double values = 0;
  double squares = 0;
  double differences = 0;
  double squared_differences = 0;

  void add(double one, double other) {
    ++count;
    values += one + other;
    squares += one * one + other * other;
    differences += one - other;
    squared_differences += (one - other) * (one - other);
  }

  // The beam's strength may have changed between the views, so the mean difference is removed.
  void add_to(Disagreement& totals) const {
    if (count == 0) return;
    const double drift = differences * differences / count;
    totals.mean_square += squared_differences - drift;
    totals.variance += (squares - values * values / (2 * count) - drift / 2) / 2;
    totals.pairs += count - 1;
  }
};

// Fits a parabola to the mean squares at three axes half a column apart. The middle one is lowest.
Axis vertex_of(double before, const Disagreement& middle, double after) {
  const double curvature = before - 2 * middle.mean_square + after;
  if (curvature <= 0 || std::isinf(curvature)) return {.uncertainty = INFINITY};
  const double scatter = 2 * middle.mean_square / std::sqrt(middle.pairs);
  return {.column = (before - after) / (4 * curvature), .uncertainty = scatter / curvature / 2};
}

// Noise alone makes dips of a few times its scatter, which seem certain to a tenth of a column.
bool is_sharp(const std::optional<Axis>& axis) {
  return axis && axis->uncertainty < 0.05;
}

}  // namespace

// A short scan's views are continued by half a gap at each end. That is enough for half a turn of a
// parallel beam, whose last view is one gap short of the first one's opposite.
ConjugateRays::ConjugateRays(const std::vector<double>& degrees, double fan_per_column)
    : groups_(group_by_angle(degrees)),
      whole_turn_(ct::is_whole_turn(groups_)),
      fan_per_column_(fan_per_column),
      first_angle_(groups_.front().angle),
      last_angle_(first_angle_ + 2 * kHalfTurn) {
  if (whole_turn_) {
    groups_.push_back({.angle = last_angle_, .views = groups_.front().views});
    return;
  }
  constexpr double kRoomForJitter = 1.5;
  first_angle_ -= groups_.front().gap_after / 2;
  last_angle_ = groups_.back().angle + kRoomForJitter * groups_.rbegin()[1].gap_after / 2;
}

double ConjugateRays::Blend::of(const Sinogram& sinogram, std::int64_t column,
                                std::int64_t band) const {
  const std::int64_t place = column * sinogram.bands() + band;
  const double own = sinogram.view(view)[place];
  return own + share_of_next * (sinogram.view(next_view)[place] - own);
}

std::optional<ConjugateRays::Blend> ConjugateRays::blend_at(double angle) const {
  if (angle >= first_angle_ + 2 * kHalfTurn) angle -= 2 * kHalfTurn;
  if (angle > last_angle_) return std::nullopt;
  const auto next = std::ranges::upper_bound(groups_.begin() + 1, groups_.end() - 1, angle, {},
                                             &AngleGroup::angle);
  const AngleGroup& before = next[-1];
  return Blend{static_cast<std::int64_t>(before.views.front()),
               static_cast<std::int64_t>(next->views.front()),
               (angle - before.angle) / (next->angle - before.angle)};
}

// A sample of the view angles whose rays may be measured again later in the scan.
std::vector<double> ConjugateRays::trial_angles(std::int64_t columns) const {
  constexpr std::int64_t kMaxTrials = 180;
  const double fan = 2 * std::atan(std::abs(fan_per_column_) * static_cast<double>(columns) / 2);
  std::vector<double> all{first_angle_};
  for (const AngleGroup& group : std::span(groups_).first(groups_.size() - 1)) {
    const bool may_recur = whole_turn_ || group.angle + kHalfTurn - fan <= last_angle_;
    if (may_recur && group.angle > first_angle_) all.push_back(group.angle);
  }
  std::vector<double> some;
  for (const std::int64_t i : evenly_spread(std::ssize(all), kMaxTrials)) some.push_back(all[i]);
  return some;
}

// The ray at fan angle γ comes again in the mirrored column, 180° − 2γ later. By the ray's distance
// from the axis in half columns, from 1 − columns on.
std::vector<double> ConjugateRays::delays(std::int64_t columns) const {
  std::vector<double> angles;
  for (std::int64_t halves = 1 - columns; halves < columns; ++halves)
    angles.push_back(kHalfTurn - 2 * std::atan(static_cast<double>(halves) / 2 * fan_per_column_));
  return angles;
}

// The views that a ray comes again in depend only on its distance from the axis, so they are looked
// up once for all the axes.
void ConjugateRays::sum_pairs(const Sinogram& sinogram, double angle,
                              std::span<const double> delays, std::int64_t first_mirror,
                              std::span<Disagreement> totals) const {
  const std::optional<Blend> earlier = blend_at(angle);
  if (!earlier) return;
  std::vector<std::optional<Blend>> laters(delays.size());
  for (std::size_t i = 0; i < delays.size(); ++i) laters[i] = blend_at(angle + delays[i]);

  const std::int64_t last_column = sinogram.columns() - 1;
  for (std::int64_t axis = 0; axis < std::ssize(totals); ++axis) {
    const std::int64_t mirror = first_mirror + axis;
    const std::int64_t first = std::max<std::int64_t>(mirror - last_column, 0);
    if (mirror - 2 * first < kMinColumnsApart) continue;
    for (std::int64_t band = 0; band < sinogram.bands(); ++band) {
      PairSums sums;
      for (std::int64_t column = first; column <= mirror - first; ++column) {
        if (const std::optional<Blend>& later = laters[2 * column - mirror + last_column])
          sums.add(earlier->of(sinogram, column, band), later->of(sinogram, mirror - column, band));
      }
      sums.add_to(totals[axis]);
    }
  }
}

std::vector<std::optional<Disagreement>> ConjugateRays::disagreements(const Sinogram& sinogram,
                                                                      double first_axis,
                                                                      std::size_t count) const {
  const std::vector<double> angles = trial_angles(sinogram.columns());
  const std::vector<double> by_distance = delays(sinogram.columns());
  std::vector<Disagreement> sums(angles.size() * count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t trial = 0; trial < angles.size(); ++trial) {
    sum_pairs(sinogram, angles[trial], by_distance, std::llround(2 * first_axis),
              std::span(sums).subspan(trial * count, count));
  }

  constexpr double kMinPairs = 7;
  std::vector<std::optional<Disagreement>> means(count);
  for (std::size_t axis = 0; axis < count; ++axis) {
    Disagreement total;
    for (std::size_t i = axis; i < sums.size(); i += count) {
      total.mean_square += sums[i].mean_square;
      total.variance += sums[i].variance;
      total.pairs += sums[i].pairs;
    }
    if (total.pairs >= kMinPairs)
      means[axis] = {total.mean_square / total.pairs, total.variance / total.pairs, total.pairs};
  }
  return means;
}

std::optional<Disagreement> ConjugateRays::disagreement(const Sinogram& sinogram,
                                                        double axis) const {
  return disagreements(sinogram, axis, 1).front();
}

// The pairs' correlation locates the axis roughly; a floor keeps empty air from correlating with
// itself. The correlation is biased by the amount of air among the pairs, so the axis is taken at
// the nearest local minimum of the mean square difference.
std::optional<Axis> ConjugateRays::best_between(const Sinogram& sinogram, double from,
                                                double to) const {
  constexpr double kMinCorrelation = 0.5;
  const Disagreement none{.mean_square = INFINITY};
  std::vector<Disagreement> all;
  for (const auto& found : disagreements(sinogram, from, std::llround(2 * (to - from)) + 1))
    all.push_back(found.value_or(none));

  const double floor = 1e-4 * sinogram.variance();
  const auto correlation = [&](const Disagreement& pairs) {
    return 1 - (pairs.mean_square + floor) / (2 * pairs.variance + floor);
  };
  auto best = std::ranges::max_element(all, {}, correlation);
  if (!(correlation(*best) > kMinCorrelation)) return std::nullopt;
  while (best != all.begin() && best[-1].mean_square < best->mean_square) --best;
  while (best + 1 != all.end() && best[1].mean_square < best->mean_square) ++best;
  if (best == all.begin() || best + 1 == all.end()) return std::nullopt;

  Axis axis = vertex_of(best[-1].mean_square, *best, best[1].mean_square);
  axis.column += from + static_cast<double>(best - all.begin()) / 2;
  return axis;
}

std::optional<Axis> ConjugateRays::find_in_halved(const Sinogram& sinogram) const {
  constexpr double kParabolaError = 0.05;
  ConjugateRays coarse = *this;
  coarse.fan_per_column_ *= 2;
  const std::optional<Axis> axis = coarse.find_axis(sinogram.halved());
  if (!axis) return std::nullopt;
  return Axis{2 * axis->column + 0.5, 2 * std::max(axis->uncertainty, kParabolaError)};
}

// A coarse-to-fine search: every half column of a coarse sinogram, and then those near the best on
// finer ones. If noise flattens the minimum, the coarser sinogram's answer is kept.
std::optional<Axis> ConjugateRays::find_axis(const Sinogram& sinogram) const {
  constexpr std::int64_t kMaxCoarseColumns = 160;
  constexpr std::int64_t kMinColumnsToHalve = 32;
  if (sinogram.columns() > kMaxCoarseColumns) {
    const std::optional<Axis> rough = find_in_halved(sinogram);
    if (!rough) return std::nullopt;
    const double middle = std::round(rough->column);
    const std::optional<Axis> fine = best_between(sinogram, middle - 2.5, middle + 2.5);
    return is_sharp(fine) ? fine : rough;
  }
  const auto fine = best_between(sinogram, 0, static_cast<double>(sinogram.columns() - 1));
  if (is_sharp(fine) || sinogram.columns() < kMinColumnsToHalve) return fine;
  const std::optional<Axis> rough = find_in_halved(sinogram);
  return rough ? rough : fine;
}

}  // namespace triptych::ct
