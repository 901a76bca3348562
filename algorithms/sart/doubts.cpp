#include "algorithms/sart/doubts.hpp"

#include <algorithm>

#include "algorithms/random.hpp"
#include "algorithms/raycast/rays.hpp"

namespace triptych::sart {
namespace {

// Rays end at the detector, and would never see what the back-projector adds behind it.
bool detector_cuts_volume(const Options& options) {
  const Vec3d half = options.grid.half_mm();
  return std::ranges::any_of(options.scan.views, [&](const ct::View& view) {
    const Vec3d normal = cross(view.u, view.v);
    const Vec3d lean{std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
    return std::abs(dot(view.centre, normal)) < dot(half, lean);
  });
}

// Whether rays that meet something spend much of their way above or below the volume.
bool is_too_thin(const Options& options, std::span<const float> scan) {
  constexpr int kRays = 65536;
  ct::Grid tall = options.grid;
  tall.voxel_mm.z *= 1e6;
  double inside = 0;
  double all = 0;
  for (int i = 0; i < kRays; ++i) {
    const std::int64_t pixel = random_index(1, i, std::ssize(scan));
    const ct::Segment ray = options.scan.ray(pixel);
    const double span = clip(ray, options.grid).span();
    if (span == 0) continue;
    inside += std::abs(scan[pixel]) * span;
    all += std::abs(scan[pixel]) * clip(ray, tall).span();
  }
  return inside < 0.85 * all;
}

}  // namespace

std::vector<std::string> doubts_about(const Options& options, std::span<const float> scan) {
  std::vector<std::string> doubts;
  if (detector_cuts_volume(options)) {
    doubts.emplace_back(
        "the detector cuts the volume, and rays end there; scale up --sdd and --pixel alike");
  }
  if (raycast::count_samples(options.rays()) == 0) {
    doubts.emplace_back(
        "hardly any ray meets the volume; has it too few slices, or are lengths not in mm?");
  }
  if (!scan.empty() && is_too_thin(options, scan)) {
    doubts.emplace_back(
        "many rays leave through the volume's top or bottom, which makes it too dense if the "
        "object "
        "goes on there; take more slices, or fdk");
  }
  return doubts;
}

}  // namespace triptych::sart
