// The loop over batches of views, for all backends.
#include "algorithms/backproject/backproject.hpp"
#include "algorithms/ct/reconstruction.hpp"

namespace triptych::backproject {
namespace {

// Whether a line of voxels along z stays in one column, and at one distance, to within rounding.
bool keeps_columns(const ViewMatrix& view) {
  constexpr float kRounding = 1e-9F;
  return std::abs(view.per_z.x) <= kRounding * std::abs(view.per_z.y) &&
         std::abs(view.per_z.z) <= 1e-3F * kRounding * std::abs(view.origin.z);
}

}  // namespace

BackProjector::BackProjector(Options options, Design design)
    : options_(std::move(options)),
      setup_{.design = design,
             .volume = options_.volume,
             .detector = options_.detector,
             .by_distance = true,
             .upright = std::ranges::all_of(options_.matrices, keeps_columns)} {
  if (options_.matrices.empty()) throw bad_input("a back-projection needs at least one view");
}

std::int64_t BackProjector::batch_views() const {
  return std::min<std::int64_t>(kViewsPerPass, std::ssize(options_.matrices));
}

void BackProjector::back_project(ArrayView<const float> views, StageClock& clock) {
  const std::span<const ViewMatrix> matrices = options_.matrices;
  const std::int64_t pixels = options_.detector.count();
  ct::require_scan(views, options_.detector, std::ssize(matrices));
  clock.compute([&] { zero(); });
  clock.linear_share([&] {
    for (std::int64_t first = 0; first < std::ssize(matrices); first += batch_views()) {
      const std::int64_t count = std::min(batch_views(), std::ssize(matrices) - first);
      add(views.subspan(first * pixels, count * pixels), matrices.subspan(first, count), clock);
    }
  });
}

void BackProjector::read(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) {
  ct::require_slices(out, options_.volume, first_slice);
  download(first_slice, out, clock);
}

Amounts BackProjector::demands() const {
  return demands_of(setup_, static_cast<double>(options_.volume.count()),
                    std::ssize(options_.matrices), batch_views());
}

}  // namespace triptych::backproject
