#include "algorithms/sart/problem/check.hpp"

#include <algorithm>
#include <limits>

#include "algorithms/backproject/passes.hpp"
#include "algorithms/backproject/sample.hpp"
#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/raycast/rays.hpp"
#include "algorithms/sart/reference.hpp"
#include "backends/support/text.hpp"

namespace triptych::sart {
namespace {

bool touches_an_edge(const ct::Grid& grid, const ct::Scan& scan) {
  const double slack = backproject::rounding_in_pixels(scan.detector);
  for (const ct::View& view : scan.views) {
    for (std::int64_t voxel = 0; voxel < grid.size.count(); ++voxel) {
      const backproject::Spot spot(view, scan.detector, grid.centre_mm(voxel));
      if (spot.is_on(scan.detector, 0, slack) != spot.is_on(scan.detector, 0, -slack)) return true;
    }
  }
  return false;
}

Extent at_most(const Extent& extent, std::int64_t side) {
  return {std::min(extent.x, side), std::min(extent.y, side), std::min(extent.z, side)};
}

// Keeps `views` evenly spread views, on a coarser detector that is `growth` times as large.
ct::Scan subsample(const ct::Scan& scan, std::int64_t views, double growth) {
  ct::Scan thin{.detector = at_most(scan.detector, 26)};
  const double wider = static_cast<double>(scan.detector.x) / static_cast<double>(thin.detector.x);
  const double higher = static_cast<double>(scan.detector.y) / static_cast<double>(thin.detector.y);
  for (std::int64_t i = 0; i < views; ++i) {
    const ct::View& view = scan.views[i * std::ssize(scan.views) / views];
    thin.views.push_back(
        {view.source, view.centre, growth * wider * view.u, growth * higher * view.v, view.beam});
  }
  return thin;
}

class SartCheck final : public Check {
 public:
  // With no `expected` residuals, any will do.
  SartCheck(std::unique_ptr<Check> volume, std::vector<double> expected, const Stopping& stopping)
      : volume_(std::move(volume)), expected_(std::move(expected)), stopping_(stopping) {}

  void inspect(const std::string& output, std::int64_t offset,
               std::span<const float> values) override {
    if (output == kResidual) {
      seen_.insert(seen_.end(), values.begin(), values.end());
    } else {
      volume_->inspect(output, offset, values);
    }
  }

  // A residual's error is relative to the first residual, which is about the scan's own RMS.
  Assessment conclude() override {
    Assessment assessment = volume_->conclude();
    for (std::size_t i = 0; i < std::min(seen_.size(), expected_.size()); ++i) {
      const double error = std::abs(seen_[i] - expected_[i]) / expected_.front();
      assessment.error = std::max(assessment.error, error);
    }
    if (!seen_.empty()) assessment.quality[kResidual] = seen_.back();
    if (stopping_.diverges(seen_)) assessment.fault = kDiverges;
    assessment.share_of_work =
        static_cast<double>(seen_.size()) / static_cast<double>(stopping_.max_iterations);
    seen_.clear();
    return assessment;
  }

 private:
  std::unique_ptr<Check> volume_;
  std::vector<double> expected_;
  Stopping stopping_;
  std::vector<float> seen_;
};

}  // namespace

Options options_of(const ct::Geometry& geometry) {
  const Settings& settings = geometry.settings;
  return {.grid = geometry.grid,
          .scan = geometry.scan,
          .step_voxels = settings.number("step"),
          .subset = settings.integer("subset"),
          .relaxation = settings.number("relaxation"),
          .nonnegative = settings.is_on("nonnegative")};
}

bool is_comparable(const ct::Geometry& geometry) {
  if (geometry.settings.has("scan")) return false;
  const bool small = geometry.grid.size.count() <= 8192 && geometry.scan.ray_count() <= 65536 &&
                     geometry.scan.views.size() <= 64 &&
                     geometry.settings.integer("iterations") <= 3;
  return small && raycast::count_samples(options_of(geometry).rays()) <= 2e6 &&
         !touches_an_edge(geometry.grid, geometry.scan);
}

ct::Geometry shrink(const ct::Geometry& geometry) {
  const Options options = options_of(geometry);
  ct::Geometry small{.grid = {.size = at_most(options.grid.size, 18)}};
  const Vec3d coarser = options.grid.sides() / small.grid.sides();
  small.grid.voxel_mm = options.grid.voxel_mm * coarser;

  // A subset that needed several passes still does, and the last subset is a partial one.
  const std::int64_t subset =
      std::min<std::int64_t>(options.subset, backproject::kViewsPerPass + 1);
  const std::int64_t views = std::min(subset + 6, std::ssize(options.scan.views));
  // A margin around the requested volume may reach past the detector.
  ct::Scan scan = options.scan;
  for (ct::View& view : scan.views) view = reaching_through(options.grid, view);
  for (int attempt = 0; attempt < 1000; ++attempt) {
    small.scan = subsample(scan, views, 1 + 1e-4 * attempt);
    if (!touches_an_edge(small.grid, small.scan)) break;
  }

  const double step_mm = options.rays().step_mm() * std::max({coarser.x, coarser.y, coarser.z});
  small.settings = geometry.settings.only({"relaxation", "nonnegative", "seed"})
                       .with({{"step", format_number(step_mm / smallest(small.grid.voxel_mm))},
                              {"subset", std::to_string(subset)},
                              {"iterations", "2"}});
  return small;
}

std::unique_ptr<Check> make_check(const ct::Geometry& geometry, const ct::ScanValues& scan,
                                  CheckMethod method, const Stopping& stopping) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  Outcome right;
  if (method == CheckMethod::reference) {
    right = reference_outcome(options_of(geometry), scan.array(), stopping.max_iterations);
  }
  const auto bounds_of = [&](std::span<const std::int64_t> voxels) {
    std::vector<ElementCheck::Bounds> bounds(voxels.size(), {-kAny, kAny});
    for (std::size_t i = 0; i < voxels.size() && method == CheckMethod::reference; ++i) {
      bounds[i] = {right.volume[voxels[i]], right.volume[voxels[i]]};
    }
    return bounds;
  };
  return std::make_unique<SartCheck>(ct::make_volume_check(geometry, scan, bounds_of),
                                     right.residuals, stopping);
}

}  // namespace triptych::sart
