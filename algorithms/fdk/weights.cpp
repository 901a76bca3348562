#include "algorithms/fdk/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "algorithms/ct/scan/stations.hpp"
#include "backends/error.hpp"

namespace triptych::fdk {
namespace {

using ct::AngleGroup;
using std::numbers::pi;

// A sin² ramp from 0 to 1 over `width`. If a scan is too short to see a line twice, there is
// nothing to blend.
double rise(double distance, double width) {
  if (distance >= width) return 1;
  return std::pow(std::sin(pi / 2 * distance / width), 2);
}

// Twice a ray's share of its line. Within the overlap, the other side of the detector measures that
// line again half a turn later. The weight rises from 0 to 1 at the overlap's near end, and to 2 at
// its far end. In a narrow overlap the two ramps merge, which gives Wang's weight.
double redundancy_weight(double distance_mm, const ct::EdgeDistances& reach) {
  const double near_mm = reach.near_mm();
  const double far_mm = reach.far_mm();
  // A rise is as wide as the part that is seen only once, but not so steep that it makes a ring.
  const double width_mm = std::min(2 * near_mm, std::max(far_mm - near_mm, far_mm / 8));
  const double towards_far_mm = reach.first_mm + reach.last_mm > 0 ? distance_mm : -distance_mm;
  const auto rise_from = [&](double start_mm) {
    return rise(std::max(towards_far_mm - start_mm, 0.0), width_mm);
  };
  return rise_from(-near_mm) + rise_from(near_mm - width_mm);
}

// 1 / magnification: the source's distance to the axis over its distance to the detector's plane.
double inverse_magnification(const ct::View& view) {
  if (view.beam == ct::Beam::parallel) return 1;
  const Vec3d normal = cross(view.u, view.v);
  const double to_detector_mm = std::abs(dot(view.centre - view.source, normal)) / length(normal);
  return std::hypot(view.source.x, view.source.y) / to_detector_mm;
}

// For pixels of side 1.
double ramp_tap(std::int64_t distance) {
  if (distance == 0) return 0.25;
  return distance % 2 == 0 ? 0 : -1 / std::pow(pi * static_cast<double>(distance), 2);
}

double windowed_tap(Filter filter, std::int64_t distance) {
  if (filter == Filter::shepp_logan) {
    return -2 / (pi * pi * static_cast<double>(4 * distance * distance - 1));
  }
  if (filter == Filter::hann) {
    return (ramp_tap(distance - 1) + 2 * ramp_tap(distance) + ramp_tap(distance + 1)) / 4;
  }
  return ramp_tap(distance);
}

}  // namespace

Coverage::Coverage(const std::vector<double>& degrees)
    : gaps_(degrees.size()), places_(degrees.size()) {
  std::vector<AngleGroup> groups = ct::group_by_angle(degrees);
  const double widest_even_gap = ct::widest_even_gap(groups);
  short_ = !is_whole_turn(groups, ct::kMaxBridgedGap);
  for (const AngleGroup& group : std::span(groups).first(groups.size() - 1)) {
    if (group.gap_after > widest_even_gap) hole_ = std::max(hole_, group.gap_after);
  }

  // The views at the ends of a short scan reach as far outwards as they do inwards.
  double gap_before = short_ ? groups.front().gap_after : groups.back().gap_after;
  if (short_) groups.back().gap_after = groups[groups.size() - 2].gap_after;
  for (const AngleGroup& group : groups) {
    const double gap = (gap_before + group.gap_after) / 2;
    for (const std::size_t view : group.views) {
      gaps_[view] = gap / static_cast<double>(group.views.size());
      places_[view] = arc_ + gap_before / 2;
    }
    arc_ += gap;
    gap_before = group.gap_after;
  }
}

double Coverage::weight(std::int64_t view, double fan_angle) const {
  if (!short_) return gaps_[view] / 2;
  const double spare = arc_ - pi;
  return gaps_[view] * rise(places_[view], spare - 2 * fan_angle) *
         rise(arc_ - places_[view], spare + 2 * fan_angle);
}

Weights::Weights(const Options& options)
    : scan_(padded(options.scan(), options.padding())),
      coverage_(options.degrees),
      measured_view_(options.view(0)),
      measured_detector_(options.detector),
      shares_lines_(options.is_shifted() && !coverage_.is_short()) {
  if (options.is_shifted() &&
      ct::EdgeDistances(measured_view_, measured_detector_).near_mm() <= 0) {
    throw bad_input("the axis of rotation is beside the detector; check `offset-u`");
  }
}

std::vector<double> Weights::of_view(std::int64_t view) const {
  const ct::View& vectors = scan_.views[view];
  const double shrink = inverse_magnification(vectors);
  std::vector<double> weights(scan_.detector.x, shrink * coverage_.weight(view, 0));
  for (std::int64_t column = 0; coverage_.is_short() && column < scan_.detector.x; ++column) {
    const double fan = fan_angle(vectors, ct::from_centre(column, scan_.detector.x));
    weights[column] = shrink * coverage_.weight(view, fan);
  }
  return weights;
}

std::vector<double> Weights::of_row(std::int64_t row) const {
  const ct::View& view = scan_.views.front();
  const double v = ct::from_centre(row, scan_.detector.y);
  const ct::EdgeDistances reach(measured_view_, measured_detector_, v);
  const Vec3d outwards = view.source * Vec3d{1, 1, 0};
  const Vec3d to_axis = (-1 / length(outwards)) * outwards;
  const ct::Segment middle = view.ray(0, v);
  const Vec3d per_column = view.beam == ct::Beam::cone ? view.u : Vec3d{};
  std::vector<double> weights(scan_.detector.x);
  for (std::int64_t column = 0; column < scan_.detector.x; ++column) {
    const double u = ct::from_centre(column, scan_.detector.x);
    const Vec3d way = middle.end - middle.start + u * per_column;
    weights[column] = dot(way, to_axis) / length(way);
    if (shares_lines_)
      weights[column] *= redundancy_weight(distance_from_axis(view.ray(u, v)), reach);
  }
  return weights;
}

double fan_angle(const ct::View& view, double columns_from_centre) {
  if (view.beam == ct::Beam::parallel) return 0;
  const double distance_mm = distance_from_axis(view.ray(columns_from_centre, 0));
  return -std::asin(distance_mm / std::hypot(view.source.x, view.source.y));
}

// A parallel beam may strike the detector at a slant, which narrows its pixels.
double filter_tap(const Options& options, std::int64_t distance) {
  const ct::View view = options.view(0);
  const bool cone = view.beam == ct::Beam::cone;
  const double pixel_mm = length(cone ? view.u : cross(view.u, view.source));
  return windowed_tap(options.filter, distance) / pixel_mm;
}

}  // namespace triptych::fdk
