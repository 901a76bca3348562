#include "algorithms/fdk/reference.hpp"

#include <algorithm>

#include "algorithms/backproject/sample.hpp"
#include "algorithms/fdk/weights.hpp"
#include "backends/cpu/dot_product.hpp"

namespace triptych::fdk {
namespace {

using Bounds = ElementCheck::Bounds;

// One view, weighted. Its pixels are filtered as they are asked for, or all at once if that is less
// work.
class FilteredView {
 public:
  FilteredView(const Options& options, const Weights& weights, std::int64_t pixels_wanted)
      : options_(options),
        weights_(weights),
        detector_(weights.scan().detector),
        padding_(options.padding()),
        falloff_(options.falloff()),
        weighted_(detector_.count()) {
    for (std::int64_t distance = 1 - detector_.x; distance < detector_.x; ++distance) {
      taps_.push_back(filter_tap(options, distance));
    }
    for (std::int64_t row = 0; row < detector_.y; ++row)
      row_weights_.push_back(weights.of_row(row));
    if (std::ssize(weighted_) < pixels_wanted) filtered_.resize(weighted_.size());
  }

  void load(std::span<const float> pixels, std::int64_t view) {
    const std::vector<double> view_weights = weights_.of_view(view);
#pragma omp parallel for
    for (std::int64_t row = 0; row < detector_.y; ++row) {
      for (std::int64_t column = 0; column < detector_.x; ++column) {
        weighted_[row * detector_.x + column] =
            view_weights[column] * row_weights_[row][column] * padded_pixel(pixels, column, row);
      }
    }
#pragma omp parallel for
    for (std::int64_t pixel = 0; pixel < std::ssize(filtered_); ++pixel) {
      filtered_[pixel] = convolve(pixel % detector_.x, pixel / detector_.x);
    }
  }

  [[nodiscard]] const Extent& detector() const { return detector_; }

  double operator()(std::int64_t column, std::int64_t row) const {
    return filtered_.empty() ? convolve(column, row) : filtered_[row * detector_.x + column];
  }

 private:
  [[nodiscard]] double padded_pixel(std::span<const float> pixels, std::int64_t column,
                                    std::int64_t row) const {
    const std::int64_t wanted = column - padding_.before;
    const std::int64_t nearest = std::clamp<std::int64_t>(wanted, 0, options_.detector.x - 1);
    const double value = pixels[row * options_.detector.x + nearest];
    if (nearest == wanted) return value;
    return value > 0 ? std::sqrt(std::max(value * value - falloff_[column], 0.0)) : 0;
  }

  [[nodiscard]] double convolve(std::int64_t column, std::int64_t row) const {
    const std::int64_t columns = detector_.x;
    return cpu::dot_product(std::span(weighted_).subspan(row * columns, columns),
                            std::span(taps_).subspan(columns - 1 - column, columns));
  }

  const Options& options_;
  const Weights& weights_;
  Extent detector_;  // padded
  ct::Padding padding_;
  std::vector<float> falloff_;
  std::vector<std::vector<double>> row_weights_;
  std::vector<double> taps_;
  std::vector<double> weighted_;
  std::vector<double> filtered_;
};

Bounds sample(const Options& options, const Extent& detector, const FilteredView& image,
              const backproject::Spot& spot) {
  const double slack = backproject::rounding_in_pixels(detector);
  if (!spot.is_on(detector, options.overhang_rows, slack)) return {};

  const backproject::Patch patch(spot, detector, image);
  Bounds bounds{patch.linear(), patch.linear()};
  if (options.interpolation == Interpolation::nearest) {
    const auto [low, high] =
        std::minmax({patch.nearest(-slack, -slack), patch.nearest(slack, -slack),
                     patch.nearest(-slack, slack), patch.nearest(slack, slack)});
    bounds = {low, high};
  }
  if (spot.is_on(detector, options.overhang_rows, -slack)) return bounds;
  return {std::min(bounds.low, 0.0), std::max(bounds.high, 0.0)};
}

void add_view(const Options& options, const ct::View& view, const FilteredView& image,
              std::span<const std::int64_t> voxels, std::span<Bounds> sums) {
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t i = 0; i < voxels.size(); ++i) {
    const backproject::Spot spot(view, image.detector(), options.grid.centre_mm(voxels[i]));
    if (spot.t <= 0) continue;
    const double weight = 1 / (spot.t * spot.t);
    const Bounds value = sample(options, image.detector(), image, spot);
    sums[i].low += weight * value.low;
    sums[i].high += weight * value.high;
  }
}

}  // namespace

std::vector<Bounds> reference_voxels(const Options& options, const ct::ScanValues& scan,
                                     std::span<const std::int64_t> voxels) {
  std::vector<Bounds> sums(voxels.size());
  const Weights weights(options);
  const ct::Scan& padded = weights.scan();
  FilteredView image(options, weights, 4 * std::ssize(voxels));
  const std::int64_t pixels = options.detector.count();
  std::int64_t view = 0;
  scan.for_each_part_on_host(pixels, [&](std::span<const float> part) {
    for (std::int64_t first = 0; first < std::ssize(part); first += pixels, ++view) {
      image.load(part.subspan(first, pixels), view);
      add_view(options, padded.views[view], image, voxels, sums);
    }
  });
  return sums;
}

}  // namespace triptych::fdk
