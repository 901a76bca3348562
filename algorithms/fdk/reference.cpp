#include "algorithms/fdk/reference.hpp"

#include <algorithm>

#include "algorithms/backproject/reference.hpp"
#include "algorithms/fdk/weights.hpp"

namespace triptych::fdk {
namespace {

using Bounds = ElementCheck::Bounds;

// One view, weighted. Its pixels are filtered as they are asked for, or all at once if that is less
// work.
class FilteredView {
 public:
  FilteredView(const Options& options, std::int64_t pixels_wanted)
      : options_(options), coverage_(options.degrees), weighted_(options.detector.count()) {
    for (std::int64_t distance = 1 - options.detector.x; distance < options.detector.x;
         ++distance) {
      taps_.push_back(filter_tap(options, distance));
    }
    if (std::ssize(weighted_) < pixels_wanted) filtered_.resize(weighted_.size());
  }

  void load(std::span<const float> scan, std::int64_t view) {
    const std::int64_t columns = options_.detector.x;
    std::vector<double> weights;
    for (std::int64_t column = 0; column < columns; ++column) {
      weights.push_back(coverage_.weight(view, fan_angle(options_, column)));
    }
    const std::span<const float> pixels = scan.subspan(view * weighted_.size());
#pragma omp parallel for
    for (std::int64_t row = 0; row < options_.detector.y; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const double weight = weights[column] * cosine_weight(options_, column, row);
        weighted_[row * columns + column] = weight * pixels[row * columns + column];
      }
    }
#pragma omp parallel for
    for (std::int64_t pixel = 0; pixel < std::ssize(filtered_); ++pixel) {
      filtered_[pixel] = convolve(pixel % columns, pixel / columns);
    }
  }

  double operator()(std::int64_t column, std::int64_t row) const {
    return filtered_.empty() ? convolve(column, row)
                             : filtered_[row * options_.detector.x + column];
  }

 private:
  [[nodiscard]] double convolve(std::int64_t column, std::int64_t row) const {
    const std::int64_t columns = options_.detector.x;
    const double* pixels = &weighted_[row * columns];
    const double* taps = &taps_[columns - 1 - column];
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (std::int64_t other = 0; other < columns; ++other) sum += taps[other] * pixels[other];
    return sum;
  }

  const Options& options_;
  Coverage coverage_;
  std::vector<double> taps_;
  std::vector<double> weighted_;
  std::vector<double> filtered_;
};

Bounds sample(const Options& options, const FilteredView& image, const backproject::Spot& spot) {
  const Extent& detector = options.detector;
  const double slack = backproject::rounding_in_pixels(detector);
  if (!spot.is_on(detector, slack)) return {};

  const backproject::Patch patch(spot, detector, image);
  Bounds bounds{patch.linear(), patch.linear()};
  if (options.interpolation == Interpolation::nearest) {
    const auto [low, high] =
        std::minmax({patch.nearest(-slack, -slack), patch.nearest(slack, -slack),
                     patch.nearest(-slack, slack), patch.nearest(slack, slack)});
    bounds = {low, high};
  }
  if (spot.is_on(detector, -slack)) return bounds;
  return {std::min(bounds.low, 0.0), std::max(bounds.high, 0.0)};
}

}  // namespace

std::vector<Bounds> reference_voxels(const Options& options, std::span<const float> scan,
                                     std::span<const std::int64_t> voxels) {
  std::vector<Bounds> sums(voxels.size());
  FilteredView image(options, 4 * std::ssize(voxels));
  for (std::int64_t view = 0; view < options.view_count(); ++view) {
    image.load(scan, view);
    const ct::View vectors = options.orbit.view_at(options.degrees[view]);
#pragma omp parallel for schedule(dynamic, 64)
    for (std::size_t i = 0; i < voxels.size(); ++i) {
      const backproject::Spot spot(vectors, options.detector, options.grid.centre_mm(voxels[i]));
      if (spot.t <= 0) continue;
      const double weight = std::pow(options.orbit.sod / (spot.t * options.orbit.sdd), 2);
      const Bounds value = sample(options, image, spot);
      sums[i].low += weight * value.low;
      sums[i].high += weight * value.high;
    }
  }
  return sums;
}

}  // namespace triptych::fdk
