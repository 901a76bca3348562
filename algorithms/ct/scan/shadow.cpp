#include "algorithms/ct/scan/shadow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/common/median.hpp"
#include "algorithms/ct/scan/on_device.hpp"
#include "algorithms/ct/scan/stations.hpp"
#include "backends/device.hpp"
#include "backends/support/parallel.hpp"
#include "backends/values.hpp"

namespace triptych::ct {
namespace {

constexpr std::int64_t kMaxShadowViews = 48;
constexpr std::int64_t kBands = 8;
// Thresholds, as fractions of the peak: for the object, and for truncation at the detector's edge.
constexpr double kFaint = 0.02;
constexpr double kCutOff = 0.05;

using Profile = std::vector<float>;
using Sums = std::vector<double>;

// The profiles of one image. Averaging over bands across the other axis reduces noise, and taking
// the maximum over the bands keeps small parts visible.
struct Profiles {
  Profile columns;
  Profile rows;
};

Profile greatest_of(const std::vector<Sums>& bands) {
  Sums greatest = bands.front();
  for (const Sums& band : bands)
    std::ranges::transform(greatest, band, greatest.begin(), std::ranges::max);
  return {greatest.begin(), greatest.end()};
}

Profiles profiles_of(std::span<const float> image, const Extent& detector) {
  const std::int64_t band_height = ceil_div(detector.y, kBands);
  const std::int64_t band_width = ceil_div(detector.x, kBands);
  std::vector<Sums> columns(kBands, Sums(detector.x));
  std::vector<Sums> rows(kBands, Sums(detector.y));
  for (std::int64_t row = 0; row < detector.y; ++row) {
    Sums& band = columns[row / band_height];
    for (std::int64_t first = 0; first < detector.x; first += band_width) {
      double sum = 0;
      for (std::int64_t x = first; x < std::min(first + band_width, detector.x); ++x) {
        band[x] += image[row * detector.x + x] / static_cast<double>(band_height);
        sum += image[row * detector.x + x];
      }
      rows[first / band_width][row] = sum / static_cast<double>(band_width);
    }
  }
  return {greatest_of(columns), greatest_of(rows)};
}

std::vector<Profiles> profiles_of_views(const ScanValues& scan, const Extent& detector,
                                        std::span<const std::int64_t> views) {
  std::vector<Profiles> images(views.size());
  if constexpr (kBuiltWithCuda) {
    if (scan.is_on_device()) {
      const std::vector<float> all =
          profiles_on_device(scan.array().data(), detector, views, kBands);
      auto next = all.begin();
      for (Profiles& image : images) {
        image.columns.assign(next, next + detector.x);
        image.rows.assign(next + detector.x, next + detector.x + detector.y);
        next += detector.x + detector.y;
      }
      return images;
    }
  }
  for_each_in_parallel(std::ssize(views), [&](std::int64_t i) {
    std::vector<float> scratch;
    images[i] = profiles_of(scan.views(views[i], 1, {detector.count()}, scratch)[0], detector);
  });
  return images;
}

// The most that noise adds to a profile: six deviations, from the median second difference. It is 0
// if it would be below `least`, which takes much less time to tell than the median does.
double noise_ceiling(const std::vector<Profiles>& images, double least) {
  const auto ceiling_at = [](const Profile& values, std::size_t i) {
    constexpr float kCeilingInMedians = 6 / (0.6745F * 2.449F);
    return kCeilingInMedians * std::abs(values[i - 2] - 2 * values[i - 1] + values[i]);
  };
  const auto threshold = static_cast<float>(least);
  int votes = 0;
  for (const Profiles& image : images) {
    for (std::size_t i = 2; i < image.columns.size(); ++i)
      votes += ceiling_at(image.columns, i) < threshold ? -1 : 1;
  }
  if (votes < 0) return 0;

  std::vector<double> ceilings;
  for (const Profiles& image : images) {
    for (std::size_t i = 2; i < image.columns.size(); ++i)
      ceilings.push_back(ceiling_at(image.columns, i));
  }
  return upper_median(std::move(ceilings));
}

// A flat field that has drifted leaves air a little above 0. More than a little is the object.
double air_level(const std::vector<Profiles>& images, double peak) {
  constexpr double kMaxDrift = 0.15;
  std::vector<double> edges;
  for (const Profiles& image : images) {
    edges.push_back(std::min(image.columns.front(), image.columns.back()));
  }
  const double level = upper_median(edges);
  return level > 0 && level < kMaxDrift * peak ? level : 0;
}

// The first and last positions above `level`, from the profile's centre. Empty if there are none.
std::vector<double> ends_of(const Profile& profile, double level) {
  const auto is_above = [&](double value) { return value > level; };
  const std::int64_t count = std::ssize(profile);
  const std::int64_t before = std::ranges::find_if(profile, is_above) - profile.begin();
  const std::int64_t after =
      std::ranges::find_if(profile.rbegin(), profile.rend(), is_above) - profile.rbegin();
  if (before == count) return {};
  return {from_centre(before, count), from_centre(count - 1 - after, count)};
}

void add_outline(const View& view, const Profiles& image, double level, Shadow& shadow) {
  for (const double column : ends_of(image.columns, level)) {
    const Segment ray = shadow.outer_rays.emplace_back(view.ray(column, 0));
    shadow.radius_mm = std::max(shadow.radius_mm, std::abs(distance_from_axis(ray)));
  }
  for (const double row : ends_of(image.rows, level)) {
    shadow.half_height_mm =
        std::max(shadow.half_height_mm, std::abs(height_at_axis(view.ray(0, row))));
  }
  if (std::max(image.rows.front(), image.rows.back()) > level) shadow.leaves_top_or_bottom = true;
}

// A ray's line integral p, and its distance x from the axis, as x² and p².
struct Squares {
  double distance;
  double integral;
};

// 4 · density², by least squares, from the rays that pass at least `from_mm` from the axis.
double fit_curvature(const std::vector<Squares>& rays, double from_mm) {
  double count = 0;
  double sum_x = 0;
  double sum_y = 0;
  double sum_xx = 0;
  double sum_xy = 0;
  for (const auto& [x, y] : rays) {
    if (x < from_mm * from_mm) continue;
    ++count;
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  const double spread = count * sum_xx - sum_x * sum_x;
  return spread > 1e-6 * sum_x * sum_x ? (sum_x * sum_y - count * sum_xy) / spread : 0;
}

// For each column that sees the object, the mean over the views.
std::vector<Squares> typical_rays(const View& view, const std::vector<Profiles>& images,
                                  double level) {
  const std::int64_t columns = std::ssize(images.front().columns);
  std::vector<Squares> rays;
  for (std::int64_t column = 0; column < columns; ++column) {
    double sum = 0;
    for (const Profiles& image : images) sum += std::pow(image.columns[column], 2);
    const Squares ray{std::pow(distance_from_axis(view.ray(from_centre(column, columns), 0)), 2),
                      sum / static_cast<double>(images.size())};
    if (ray.integral > level * level) rays.push_back(ray);
  }
  return rays;
}

// The rays at the detector's outer edges that still meet the object.
std::vector<Squares> cut_rays(const Scan& scan, const std::vector<Profiles>& images, double level) {
  const EdgeDistances reach(scan.views.front(), scan.detector);
  std::vector<Squares> rays;
  for (const auto& [distance_mm, column] :
       {std::pair{reach.first_mm, std::int64_t{0}}, {reach.last_mm, scan.detector.x - 1}}) {
    if (!is_outer_edge(scan, distance_mm)) continue;
    for (const Profiles& image : images) {
      const double integral = image.columns[column];
      if (integral > level) rays.push_back({distance_mm * distance_mm, integral * integral});
    }
  }
  return rays;
}

// Holes flatten a shadow's middle, and would make the cylinder too large. So of the fits to all the
// shadow and to ever narrower rims of it, the steepest counts.
Cylinder fit_cylinder(const Scan& scan, const std::vector<Profiles>& images, double level) {
  const View& view = scan.views.front();
  const double far_mm = EdgeDistances(view, scan.detector).far_mm();
  double max_radius_mm = 3 * far_mm;
  if (view.beam == Beam::cone) {
    const double orbit_mm = std::hypot(view.source.x, view.source.y);
    max_radius_mm = std::min(max_radius_mm, (far_mm + orbit_mm) / 2);
  }
  const std::vector<Squares> cut = cut_rays(scan, images, level);
  if (cut.empty() || !(max_radius_mm > far_mm)) return {};

  const std::vector<Squares> typical = typical_rays(view, images, level);
  const double edge_mm = std::sqrt(std::ranges::min(cut, {}, &Squares::distance).distance);
  double curvature = 0;
  for (const double inner_share : {0.0, 0.5, 0.75, 0.9}) {
    curvature = std::max(curvature, fit_curvature(typical, inner_share * edge_mm));
  }
  for (const auto& [distance, integral] : cut) {
    curvature = std::max(curvature, integral / (max_radius_mm * max_radius_mm - distance));
  }
  Cylinder cylinder{.density = std::sqrt(curvature) / 2};
  for (const auto& [distance, integral] : cut) {
    cylinder.radius_mm = std::max(cylinder.radius_mm, std::sqrt(distance + integral / curvature));
  }
  return cylinder;
}

}  // namespace

std::string describe(const Cylinder& beyond_sides) {
  return fmt::format(
      "The object is wider than the detector. A cylinder {:.4g} mm across stands for the rest, on "
      "which the densities' common level depends.",
      2 * beyond_sides.radius_mm);
}

EdgeDistances::EdgeDistances(const View& view, const Extent& detector, double rows_from_centre)
    : first_mm(distance_from_axis(view.ray(from_centre(0, detector.x), rows_from_centre))),
      last_mm(distance_from_axis(view.ray(-from_centre(0, detector.x), rows_from_centre))) {}

double EdgeDistances::near_mm() const {
  return std::min(std::max(first_mm, last_mm), -std::min(first_mm, last_mm));
}

double EdgeDistances::far_mm() const {
  return std::max(std::abs(first_mm), std::abs(last_mm));
}

bool is_outer_edge(const Scan& scan, double distance_mm) {
  const EdgeDistances reach(scan.views.front(), scan.detector);
  const bool is_near_edge = reach.is_lopsided() && std::abs(distance_mm) < reach.far_mm();
  return !is_near_edge || !is_whole_turn(group_by_angle(degrees_of(scan)), kMaxBridgedGap);
}

double overhang_of(const Scan& scan) {
  const View& first = scan.views.front();
  const double orbit_mm = std::hypot(first.source.x, first.source.y);
  const auto is_level = [&](const View& view) {
    return std::abs(view.source.z - first.source.z) <= 0.02 * orbit_mm;
  };
  if (first.beam == Beam::parallel || scan.detector.y == 1) return 0;
  if (!std::ranges::all_of(scan.views, is_level)) return 0;
  const double level_row = first.spot({0, 0, first.source.z}, scan.detector).y;
  const double rows = std::max(level_row, static_cast<double>(scan.detector.y) - level_row);
  const double share = std::min(EdgeDistances(first, scan.detector).far_mm() / orbit_mm, 0.5);
  return rows * share / (1 - share);
}

Shadow find_shadow(const Scan& scan, const ScanValues& values) {
  const std::vector<std::int64_t> views = evenly_spread(std::ssize(scan.views), kMaxShadowViews);
  const std::vector<Profiles> images = profiles_of_views(values, scan.detector, views);
  double peak = 0;
  for (const Profiles& image : images)
    peak = std::max<double>(peak, range_of_values(image.columns).max);
  Shadow shadow;
  if (peak == 0) return shadow;
  const double air = air_level(images, peak);
  const double noise = std::min(noise_ceiling(images, kFaint * peak), peak / 3);
  for (std::size_t i = 0; i < views.size(); ++i) {
    add_outline(scan.views[views[i]], images[i], air + std::max(kFaint * peak, noise), shadow);
  }
  shadow.beyond_sides = fit_cylinder(scan, images, air + std::max(kCutOff * peak, noise));
  return shadow;
}

}  // namespace triptych::ct
