// The plain kernels, for cpu and cuda. Each works out one element.
#pragma once

#include "algorithms/grappa/plan.hpp"

namespace triptych::grappa {

// The normal equations square the sources' condition, so they are kept in float64.
struct alignas(16) WidePhasor {
  double re;
  double im;

  static TRIPTYCH_INLINE WidePhasor of(Phasor a) { return {a.re, a.im}; }
  static TRIPTYCH_INLINE WidePhasor conjugate_of(Phasor a) { return {a.re, -a.im}; }
  [[nodiscard]] TRIPTYCH_INLINE double power() const { return re * re + im * im; }
  [[nodiscard]] TRIPTYCH_INLINE WidePhasor times(double factor) const {
    return {re * factor, im * factor};
  }
  [[nodiscard]] TRIPTYCH_INLINE Phasor narrowed() const {
    return {static_cast<float>(re), static_cast<float>(im)};
  }

  friend TRIPTYCH_INLINE WidePhasor add_product(WidePhasor sum, WidePhasor a, WidePhasor b) {
    return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
  }
};

// A slice on the device. Gaps are filled in place, since no source lies in one.
struct Slice {
  Plan plan;
  Phasor* samples;
  const Range* kept;    // for each line, the points that stay as they are
  WidePhasor* system;   // [column][source]: SᴴS, of which the lower triangle counts, and SᴴT
  Phasor* weights;      // [target][source]
  double* fit_factors;  // [line][point], if the plan balances its fits

  [[nodiscard]] TRIPTYCH_INLINE Phasor source_at(Place place, Tap tap) const {
    const int line = place.line + tap.line;
    const int point = place.point + tap.point;
    return plan.slice.has(line, point) ? samples[plan.slice.index(tap.coil, line, point)]
                                       : Phasor{0, 0};
  }

  TRIPTYCH_INLINE void offer(Place place, int target, Phasor value) const {
    const Tap tap = plan.target(target);
    const int line = place.line + tap.line;
    if (!plan.points.has(place.point) || !plan.slice.has(line, place.point)) return;
    if (kept[line].has(place.point)) return;
    samples[plan.slice.index(tap.coil, line, place.point)] = value;
  }
};

// The weight of a fit whose sources and targets have this summed power.
TRIPTYCH_INLINE double fit_factor(Balance balance, double power) {
  if (balance == Balance::none || power == 0) return 1;
  return 1 / (balance == Balance::power ? power : std::sqrt(power));
}

TRIPTYCH_INLINE void balance_fit(const Slice& slice, int fit) {
  const Plan& plan = slice.plan;
  const int place = plan.index_of_fit(fit / plan.fit_points(), fit % plan.fit_points());
  const auto power_at = [&](int coil, int line, int point) {
    const int offset = plan.block.index(coil, line, point) - plan.block.start;
    return WidePhasor::of(slice.samples[place + offset]).power();
  };
  double power = 0;
  for (int coil = 0; coil < plan.coils; ++coil) {
    for (int line = 0; line < plan.kernel_lines; ++line) {
      for (int point = plan.source_points.first; point < plan.source_points.end; ++point)
        power += power_at(coil, plan.source_lines[line], point);
    }
    for (int line = 0; line < plan.target_lines; ++line) power += power_at(coil, line, 0);
  }
  slice.fit_factors[fit] = fit_factor(plan.balance, power);
}

// It is a template so that unbalanced fits do not pay for the factors.
template <bool kIsBalanced>
TRIPTYCH_INLINE void correlate(const Slice& slice, int source, int column) {
  const Plan& plan = slice.plan;
  if (source < column && column < plan.sources()) return;
  const int left = plan.offset_of_column(source);
  const int right = plan.offset_of_column(column);
  WidePhasor sum{0, 0};
  for (int line = 0; line < plan.fit_lines(); ++line) {
    for (int point = 0; point < plan.fit_points(); ++point) {
      const Phasor* fit = slice.samples + plan.index_of_fit(line, point);
      const double factor = kIsBalanced ? slice.fit_factors[line * plan.fit_points() + point] : 1;
      sum = add_product(sum, WidePhasor::conjugate_of(fit[left]).times(factor),
                        WidePhasor::of(fit[right]));
    }
  }
  slice.system[column * plan.sources() + source] = sum;
}

TRIPTYCH_INLINE void fill(const Slice& slice, Place place, int target) {
  const Plan& plan = slice.plan;
  const Phasor* weight = slice.weights + target * plan.sources();
  Phasor sum{0, 0};
  for (int coil = 0; coil < plan.coils; ++coil) {
    for (int line = 0; line < plan.kernel_lines; ++line) {
      for (int point = plan.source_points.first; point < plan.source_points.end; ++point) {
        const Tap tap{coil, plan.source_lines[line], point};
        sum = add_product(sum, *weight++, slice.source_at(place, tap));
      }
    }
  }
  slice.offer(place, target, sum);
}

// The image's pixel, from the coils' inverse FFTs, which are neither centred nor normalised. The
// squares are in float64, so that k-space may be in any units.
TRIPTYCH_INLINE float combine(const Phasor* images, Vec3<int> size, int x, int y) {
  const int column = (x + (size.x + 1) / 2) % size.x;
  const int row = (y + (size.y + 1) / 2) % size.y;
  double squares = 0;
  for (int coil = 0; coil < size.z; ++coil) {
    const WidePhasor value = WidePhasor::of(images[(coil * size.y + row) * size.x + column]);
    squares += value.re * value.re + value.im * value.im;
  }
  return static_cast<float>(std::sqrt(squares / (size.x * size.y)));
}

}  // namespace triptych::grappa
