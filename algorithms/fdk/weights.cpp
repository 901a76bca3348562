#include "algorithms/fdk/weights.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <span>

namespace triptych::fdk {
namespace {

using std::numbers::pi;

// The views at one angle, which share its gap.
struct Station {
  double angle = 0;
  double gap_after = 0;
  std::vector<std::size_t> views;
};

// In rising order, from the one after the largest gap on.
std::vector<Station> stations_of(const std::vector<double>& degrees) {
  constexpr std::int64_t kTicksPerTurn = 360'000'000;  // Angles within a tick are the same.
  std::map<std::int64_t, std::vector<std::size_t>> by_tick;
  for (std::size_t view = 0; view < degrees.size(); ++view) {
    const double turns = std::remainder(degrees[view], 360) / 360 + 1;
    by_tick[std::llround(turns * kTicksPerTurn) % kTicksPerTurn].push_back(view);
  }
  std::vector<Station> stations;
  for (const auto& [tick, views] : by_tick) {
    stations.push_back(
        {.angle = 2 * pi * static_cast<double>(tick) / kTicksPerTurn, .views = views});
  }
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const bool last = i + 1 == stations.size();
    const double next = last ? stations.front().angle + 2 * pi : stations[i + 1].angle;
    stations[i].gap_after = next - stations[i].angle;
  }
  std::ranges::rotate(stations, std::ranges::max_element(stations, {}, &Station::gap_after) + 1);
  return stations;
}

// Of two in the middle, the lesser.
double median_gap(std::vector<Station> stations) {
  std::ranges::sort(stations, {}, &Station::gap_after);
  return stations[(stations.size() - 1) / 2].gap_after;
}

// From 0 to 1 over `width`. Where a scan is too short to see a line twice, there is nothing to
// blend.
double rise(double distance, double width) {
  if (distance >= width) return 1;
  return std::pow(std::sin(pi / 2 * distance / width), 2);
}

double from_centre(std::int64_t index, std::int64_t count) {
  return static_cast<double>(2 * index - (count - 1)) / 2;
}

double u_mm(const Options& options, std::int64_t column) {
  return from_centre(column, options.detector.x) * options.orbit.pixel_u + options.orbit.offset_u;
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
  std::vector<Station> stations = stations_of(degrees);
  const double widest_even_gap = 2.5 * median_gap(stations);
  short_ = stations.back().gap_after > widest_even_gap;
  for (const Station& station : std::span(stations).first(stations.size() - 1)) {
    if (station.gap_after > widest_even_gap) hole_ = std::max(hole_, station.gap_after);
  }

  // The views at the ends of a short scan reach as far outwards as they do inwards.
  double gap_before = short_ ? stations.front().gap_after : stations.back().gap_after;
  if (short_) stations.back().gap_after = stations[stations.size() - 2].gap_after;
  for (const Station& station : stations) {
    const double gap = (gap_before + station.gap_after) / 2;
    for (const std::size_t view : station.views) {
      gaps_[view] = gap / static_cast<double>(station.views.size());
      places_[view] = arc_ + gap_before / 2;
    }
    arc_ += gap;
    gap_before = station.gap_after;
  }
}

double Coverage::weight(std::int64_t view, double fan_angle) const {
  if (!short_) return gaps_[view] / 2;
  const double spare = arc_ - pi;
  return gaps_[view] * rise(places_[view], spare - 2 * fan_angle) *
         rise(arc_ - places_[view], spare + 2 * fan_angle);
}

double fan_angle(const Options& options, std::int64_t column) {
  return -std::atan(u_mm(options, column) / options.orbit.sdd);
}

double cosine_weight(const Options& options, std::int64_t column, std::int64_t row) {
  const ct::Orbit& orbit = options.orbit;
  const double v_mm = from_centre(row, options.detector.y) * orbit.pixel_v + orbit.offset_v;
  return orbit.sdd / length(Vec3d{u_mm(options, column), v_mm, orbit.sdd});
}

double filter_tap(const Options& options, std::int64_t distance) {
  const ct::Orbit& orbit = options.orbit;
  const double pixel_at_axis_mm = std::abs(orbit.pixel_u) * orbit.sod / orbit.sdd;
  return windowed_tap(options.filter, distance) / pixel_at_axis_mm;
}

}  // namespace triptych::fdk
