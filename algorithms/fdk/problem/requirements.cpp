#include "algorithms/fdk/problem/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "algorithms/ct/scan/stations.hpp"
#include "algorithms/fdk/weights.hpp"
#include "backends/error.hpp"

namespace triptych::fdk {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

double degrees_from_level(Vec3d direction) {
  return std::abs(std::asin(direction.z / length(direction))) * kDegreesPerRadian;
}

// Why the view is too far from the orbit, or empty if it is not. The filter runs along the
// detector's rows, so those must be level to within the angle whose cosine costs 0.4 %.
std::string fault_of(const ct::View& view, const ct::View& first) {
  const double radius = std::hypot(first.source.x, first.source.y);
  const Vec3d normal = cross(view.u, view.v);
  const double facing = dot(normal, view.source * Vec3d{1, 1, 0}) / (length(normal) * radius);
  const double stray =
      std::hypot(std::hypot(view.source.x, view.source.y) - radius, view.source.z - first.source.z);
  if (!(stray <= 0.02 * radius)) return "its source is more than 2 % of the radius off the circle";
  if (degrees_from_level(view.u) > 5) return "its detector's rows are more than 5° from level";
  if (std::abs(facing) < std::cos(20 / kDegreesPerRadian)) {
    return "its detector is turned more than 20° from the source";
  }
  if (!(view.project({}, {1, 1}).z > 0)) return "its detector is behind its source";
  if (view.beam == ct::Beam::parallel && degrees_from_level(view.source) > 5) {
    return "its rays are more than 5° from level";
  }
  return "";
}

// By how many degrees a short scan misses 180 plus the fan. Not positive if it does not.
double missing_degrees(const Options& options, const Coverage& coverage) {
  const double edge = ct::from_centre(0, options.detector.x);
  const double half_fan = std::max(std::abs(fan_angle(options.view(0), edge)),
                                   std::abs(fan_angle(options.view(0), -edge)));
  return coverage.is_short() ? 180 + (2 * half_fan - coverage.arc()) * kDegreesPerRadian : 0;
}

// The number of slices whose centre projects within the detector's rows.
std::int64_t slices_seen(const Options& options) {
  const Extent& size = options.grid.size;
  const ct::View view = options.view(0);
  std::int64_t seen = 0;
  for (std::int64_t slice = 0; slice < size.z; ++slice) {
    const double z_mm = options.grid.centre_mm(slice * size.x * size.y).z;
    const double row = view.spot({0, 0, z_mm}, options.detector).y;
    if (row >= 0 && row <= static_cast<double>(options.detector.y)) ++seen;
  }
  return seen;
}

// All views share one table of weights, so they must differ only by a rotation about z.
void require_rigid(const ct::Scan& scan) {
  const Vec3d first = scan.views.front().spot({}, scan.detector);
  const double slack = std::max(2.0, 0.02 * static_cast<double>(scan.detector.x));
  for (const ct::View& view : scan.views) {
    if (std::abs(view.spot({}, scan.detector).x - first.x) <= slack) continue;
    throw bad_input(fmt::format(
        "view {} is not on a circular orbit about z: the axis moves across its detector",
        &view - scan.views.data() + 1));
  }
}

}  // namespace

void require_near_orbit(const ct::Scan& scan) {
  for (const ct::View& view : scan.views) {
    const std::string fault = fault_of(view, scan.views.front());
    if (fault.empty()) continue;
    throw bad_input(fmt::format("view {} is not on a circular orbit about z: {}",
                                &view - scan.views.data() + 1, fault));
  }
  require_rigid(scan);
}

void require_all_lines(const Options& options) {
  constexpr double kMaxMissingDegrees = 5;
  const Weights weights(options);
  const Coverage& coverage = weights.coverage();
  if (options.is_half_fan() && coverage.is_short() && options.beyond_sides.radius_mm > 0) {
    throw bad_input(
        "the detector is far to one side and cuts the object off, and such a scan needs a whole "
        "turn");
  }
  if (const double missing = missing_degrees(options, coverage); missing > kMaxMissingDegrees) {
    throw bad_input(fmt::format(
        "the views lack {:.3g}° of the 180° plus the fan that FDK needs; sart takes any views",
        missing));
  }
  if (coverage.hole() > 2 * ct::kMaxBridgedGap) {
    throw bad_input(fmt::format(
        "the views leave a second gap, of {:.3g}°, and FDK allows for one; sart takes any views",
        coverage.hole() * kDegreesPerRadian));
  }
}

std::vector<std::string> warnings_about(const Options& options) {
  const Weights weights(options);
  std::vector<std::string> warnings;
  if (const double missing = missing_degrees(options, weights.coverage()); missing > 0.005) {
    warnings.push_back(
        fmt::format("the views lack {:.2f}° of the 180° plus the fan that FDK needs, which smears "
                    "the volume towards its rim",
                    missing));
  }
  if (const double hole = weights.coverage().hole() * kDegreesPerRadian; hole > 0) {
    warnings.push_back(fmt::format(
        "the views leave a second gap, of {:.3g}°, for which those on either side stand in", hole));
  }
  // A raised detector sees one half of its default volume at most.
  if (const std::int64_t seen = slices_seen(options); 4 * seen < options.grid.size.z) {
    warnings.push_back(fmt::format("the detector sees {} of the {} slices, and the rest stay empty",
                                   seen, options.grid.size.z));
  }
  return warnings;
}

}  // namespace triptych::fdk
