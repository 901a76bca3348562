#include "algorithms/fdk/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/backproject/sample.hpp"
#include "algorithms/fdk/weights.hpp"
#include "backends/cpu/device.hpp"
#include "backends/cpu/dot_product.hpp"
#include "backends/support/parallel.hpp"

namespace triptych::fdk {
namespace {

using Bounds = ElementCheck::Bounds;

// What filtering takes that is the same for every view.
struct ViewFilter {
  explicit ViewFilter(const Options& options)
      : weights(options),
        detector(weights.scan().detector),
        padding(options.padding()),
        falloff(options.falloff()) {
    for (std::int64_t distance = 1 - detector.x; distance < detector.x; ++distance)
      taps.push_back(filter_tap(options, distance));
    for (std::int64_t row = 0; row < detector.y; ++row) row_weights.push_back(weights.of_row(row));
  }

  Weights weights;
  Extent detector;  // padded
  ct::Padding padding;
  std::vector<float> falloff;
  std::vector<double> taps;
  std::vector<std::vector<double>> row_weights;
};

// One view, whose pixels are filtered as they are asked for. It keeps the latest two rows, so ask
// in the order of the rows.
class FilteredView {
 public:
  FilteredView(const ViewFilter& filter, std::span<const float> pixels, std::int64_t view)
      : filter_(filter), pixels_(pixels), view_weights_(filter.weights.of_view(view)) {}

  double operator()(std::int64_t column, std::int64_t row) const {
    Row& held = rows_.at(row % 2);
    if (held.index != row) load(row, held);
    double& filtered = held.filtered[column];
    if (std::isnan(filtered)) {
      const std::int64_t columns = filter_.detector.x;
      const auto taps = std::span(filter_.taps).subspan(columns - 1 - column, columns);
      filtered = cpu::dot_product(taps, held.weighted);
    }
    return filtered;
  }

 private:
  struct Row {
    std::int64_t index = -1;
    std::vector<double> weighted;
    std::vector<double> filtered;  // NaN until it is asked for
  };

  void load(std::int64_t index, Row& row) const {
    const std::int64_t columns = filter_.detector.x;
    row.index = index;
    row.filtered.assign(columns, NAN);
    row.weighted.resize(columns);
    pad(index, row.weighted);
    const std::vector<double>& row_weights = filter_.row_weights[index];
    for (std::int64_t column = 0; column < columns; ++column)
      row.weighted[column] *= view_weights_[column] * row_weights[column];
  }

  void pad(std::int64_t row, std::span<double> padded) const {
    const auto [before, after] = filter_.padding;
    const std::int64_t columns = std::ssize(padded) - before - after;
    const std::span<const float> measured = pixels_.subspan(row * columns, columns);
    const auto continued = [&](double edge, std::int64_t column) {
      return edge > 0 ? std::sqrt(std::max(edge * edge - filter_.falloff[column], 0.0)) : 0;
    };
    std::ranges::copy(measured, padded.begin() + before);
    for (std::int64_t column = 0; column < before; ++column)
      padded[column] = continued(measured.front(), column);
    for (std::int64_t column = before + columns; column < std::ssize(padded); ++column)
      padded[column] = continued(measured.back(), column);
  }

  const ViewFilter& filter_;
  std::span<const float> pixels_;
  std::vector<double> view_weights_;
  mutable std::array<Row, 2> rows_;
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

struct Hit {
  backproject::Spot spot;
  Bounds* sum;
};

// Where the rays through the voxels meet the detector, in the order of its rows.
std::vector<Hit> hits_of(const ct::View& view, const Extent& detector,
                         std::span<const Vec3d> centres_mm, std::span<Bounds> sums) {
  std::vector<Hit> hits;
  for (std::size_t i = 0; i < centres_mm.size(); ++i) {
    const backproject::Spot spot(view, detector, centres_mm[i]);
    if (spot.t > 0) hits.push_back({spot, &sums[i]});
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return hit.spot.v; });
  return hits;
}

void add_views(const Options& options, const ViewFilter& filter, std::int64_t first_view,
               std::span<const float> views, std::span<const Vec3d> centres_mm,
               std::span<Bounds> sums) {
  const std::size_t pixels = options.detector.count();
  for (std::int64_t view = first_view; !views.empty(); views = views.subspan(pixels), ++view) {
    const FilteredView image(filter, views.first(pixels), view);
    const ct::View& vectors = filter.weights.scan().views[view];
    for (const auto& [spot, sum] : hits_of(vectors, filter.detector, centres_mm, sums)) {
      const double weight = 1 / (spot.t * spot.t);
      const Bounds value = sample(options, filter.detector, image, spot);
      sum->low += weight * value.low;
      sum->high += weight * value.high;
    }
  }
}

}  // namespace

// Each core takes a run of the voxels. If those lie in neighbouring slices, it needs only a few of
// the detector's rows.
std::vector<Bounds> reference_voxels(const Options& options, const ct::ScanValues& scan,
                                     std::span<const std::int64_t> voxels) {
  std::vector<Vec3d> centres_mm;
  for (const std::int64_t voxel : voxels) centres_mm.push_back(options.grid.centre_mm(voxel));
  std::vector<Bounds> sums(voxels.size());
  const ViewFilter filter(options);
  const std::int64_t pixels = options.detector.count();
  const std::int64_t runs = cpu::default_threads();

  std::int64_t first_view = 0;
  scan.for_each_part_on_host(pixels, [&](std::span<const float> views) {
    for_each_in_parallel(runs, [&](std::int64_t run) {
      const std::int64_t first = run * std::ssize(voxels) / runs;
      const std::int64_t count = (run + 1) * std::ssize(voxels) / runs - first;
      add_views(options, filter, first_view, views, std::span(centres_mm).subspan(first, count),
                std::span(sums).subspan(first, count));
    });
    first_view += std::ssize(views) / pixels;
  });
  return sums;
}

}  // namespace triptych::fdk
