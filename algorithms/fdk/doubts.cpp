#include "algorithms/fdk/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "algorithms/fdk/weights.hpp"

namespace triptych::fdk {
namespace {

using std::numbers::pi;

// By how many degrees a short scan misses 180 plus the fan. Not positive if it does not.
double missing_degrees(const Options& options) {
  const Coverage coverage(options.degrees);
  const double half_fan = std::max(std::abs(fan_angle(options, 0)),
                                   std::abs(fan_angle(options, options.detector.x - 1)));
  return coverage.is_short() ? (pi + 2 * half_fan - coverage.arc()) * 180 / pi : 0;
}

// Those whose middle is within the detector's rows.
std::int64_t slices_seen(const Options& options) {
  const Extent& size = options.grid.size;
  const ct::View view = options.orbit.view_at(0);
  std::int64_t seen = 0;
  for (std::int64_t slice = 0; slice < size.z; ++slice) {
    const double z_mm = options.grid.centre_mm(slice * size.x * size.y).z;
    const Vec3d spot = view.project({0, 0, z_mm}, options.detector);
    if (spot.y >= 0 && spot.y <= spot.z * static_cast<double>(options.detector.y)) ++seen;
  }
  return seen;
}

}  // namespace

std::vector<std::string> doubts_about(const Options& options) {
  std::vector<std::string> doubts;
  if (const double missing = missing_degrees(options); missing > 0.005) {
    doubts.emplace_back(
        fmt::format("the views lack {:.2f}° of the 180° plus the fan that FDK needs, so parts of "
                    "the volume will be smeared",
                    missing));
  }
  if (const double hole = Coverage(options.degrees).hole(); hole > 0) {
    doubts.emplace_back(fmt::format(
        "the views leave a second gap, of {:.3g}°, and FDK allows for only one", hole * 180 / pi));
  }
  const double width_mm = std::abs(options.orbit.pixel_u) * static_cast<double>(options.detector.x);
  if (std::abs(options.orbit.offset_u) > width_mm / 4) {
    doubts.emplace_back(
        "the detector is far to one side; FDK is right only if every view holds the whole "
        "object");
  }
  if (const std::int64_t seen = slices_seen(options); 2 * seen < options.grid.size.z) {
    doubts.emplace_back(
        fmt::format("the detector sees {} of the {} slices, and the rest stay empty", seen,
                    options.grid.size.z));
  }
  return doubts;
}

}  // namespace triptych::fdk
