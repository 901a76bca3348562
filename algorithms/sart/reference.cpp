#include "algorithms/sart/reference.hpp"

#include <algorithm>

#include "algorithms/backproject/sample.hpp"
#include "algorithms/raycast/reference.hpp"

namespace triptych::sart {
namespace {

// Adds one view's back-projected residuals to `gains`. Returns the sum of their squares.
double add_view(const Options& options, std::span<const float> scan, std::span<const float> volume,
                std::int64_t view, std::span<double> gains) {
  const raycast::Options rays = options.rays();
  const Extent& detector = options.scan.detector;
  std::vector<double> image(detector.count());
  double squares = 0;
#pragma omp parallel for reduction(+ : squares) schedule(dynamic, 16)
  for (std::int64_t pixel = 0; pixel < std::ssize(image); ++pixel) {
    const std::int64_t index = view * std::ssize(image) + pixel;
    const ct::Segment ray = options.scan.ray(index);
    const double residual = scan[index] - raycast::reference_integral(rays, volume, ray);
    const double length_mm = clip(ray, options.grid).span() * ray.length_mm();
    image[pixel] = residual_per_mm(residual, length_mm, options.min_length_mm());
    squares += residual * residual;
  }

  const auto pixel_at = [&](auto column, auto row) { return image[row * detector.x + column]; };
#pragma omp parallel for
  for (std::int64_t voxel = 0; voxel < std::ssize(gains); ++voxel) {
    const backproject::Spot spot(options.scan.views[view], detector, options.grid.centre_mm(voxel));
    if (!spot.is_on(detector, options.overhang_rows)) continue;
    gains[voxel] += backproject::Patch(spot, detector, pixel_at).linear();
  }
  return squares;
}

double update(const Options& options, std::span<const float> scan,
              std::span<const std::int64_t> subset, std::span<float> volume) {
  std::vector<double> gains(volume.size());
  double squares = 0;
  for (const std::int64_t view : subset) squares += add_view(options, scan, volume, view, gains);
  for (std::size_t voxel = 0; voxel < volume.size(); ++voxel) {
    const double mean = gains[voxel] / static_cast<double>(subset.size());
    const double value = volume[voxel] + options.relaxation * mean;
    volume[voxel] = static_cast<float>(options.nonnegative ? std::max(value, 0.0) : value);
  }
  return squares;
}

}  // namespace

Outcome reference_outcome(const Options& options, std::span<const float> scan,
                          std::int64_t iterations) {
  const std::vector<std::int64_t> order = view_order(options.scan);
  Outcome outcome{.volume = std::vector<float>(options.grid.size.count())};
  for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
    double squares = 0;
    for (std::span<const std::int64_t> rest = order; !rest.empty();) {
      const auto subset = rest.first(std::min(options.subset, std::ssize(rest)));
      squares += update(options, scan, subset, outcome.volume);
      rest = rest.subspan(subset.size());
    }
    outcome.residuals.push_back(std::sqrt(squares / static_cast<double>(scan.size())));
  }
  return outcome;
}

}  // namespace triptych::sart
