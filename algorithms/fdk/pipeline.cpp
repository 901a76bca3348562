#include <algorithm>
#include <cmath>

#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/fdk/fdk.hpp"
#include "backends/support/text.hpp"

namespace triptych::fdk {
namespace {

using backproject::Sharing;

backproject::Setup setup_for(const Options& options, const Plan& plan, backproject::Design design) {
  return {.design = design,
          .volume = plan.slab,
          .detector = plan.band,
          .nearest = options.interpolation == Interpolation::nearest,
          .by_distance = true,
          .upright = options.calibrated_views.empty() || backproject::is_upright(options.scan()),
          .overhang = options.overhang_rows};
}

}  // namespace

Reconstructor::Reconstructor(Options options, const Plan& plan, backproject::Design design)
    : options_(std::move(options)),
      plan_(plan),
      setup_(setup_for(options_, plan, design)),
      tables_(options_, plan.fft.length) {}

void Reconstructor::load(ArrayView<const float> scan) {
  ct::require_scan(scan, options_.detector, options_.view_count());
  scan_ = scan;
  slab_held_.reset();
}

void Reconstructor::reconstruct(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) {
  if (scan_.empty()) throw bad_input("no scan is loaded");
  ct::require_slices(out, options_.grid.size, first_slice);
  const std::int64_t slice = plan_.slab.x * plan_.slab.y;
  while (!out.empty()) {
    const backproject::Window window = window_at(options_, plan_, first_slice);
    if (slab_held_ != window.first_slice) compute_slab(window, clock);
    const std::int64_t in_slab = first_slice - window.first_slice;
    const std::int64_t slices = std::min(std::ssize(out) / slice, plan_.slab.z - in_slab);
    download(in_slab, out.first(slices * slice), clock);
    out = out.subspan(slices * slice);
    first_slice += slices;
  }
}

void Reconstructor::compute_slab(const backproject::Window& window, StageClock& clock) {
  const std::int64_t columns = plan_.band.x;
  const std::int64_t pixels = options_.detector.count();
  const std::int64_t band_start = window.first_row * options_.detector.x;
  const std::int64_t band_pixels = plan_.band.y * options_.detector.x;
  const auto matrices = backproject::make_matrices(
      options_.grid, padded(options_.scan(), options_.padding()), window);

  const auto batch_of = [&](std::int64_t first, std::int64_t count) {
    return Batch{.views = {scan_.subspan(first * pixels + band_start), band_pixels, pixels, count},
                 .weights = tables_.view_weights.values().subspan(first * columns, count * columns),
                 .matrices = std::span(matrices).subspan(first, count)};
  };
  const std::int64_t per_layer = views_per_layer(sharing());
  const std::int64_t end = options_.view_count() / per_layer;

  slab_held_.reset();
  start_slab(tables_.pixel_weights.values().subspan(window.first_row * columns, plan_.band.count()),
             clock);
  clock.linear_share([&] {
    for (std::int64_t first = 0; first < end; first += plan_.batch_views / per_layer) {
      const std::int64_t count = std::min(plan_.batch_views / per_layer, end - first);
      const Batch opposite = sharing() == Sharing::opposed ? batch_of(end + first, count) : Batch{};
      Batch batch = batch_of(first, count);
      if (sharing() == Sharing::opposed) batch.opposite = &opposite;
      upload(batch, clock);
      clock.compute([&] {
        clock.part(kFilterStage, [&] { filter(batch); });
        clock.part(backproject::kStage, [&] { back_project(batch); });
      });
    }
  });
  slab_held_ = window.first_slice;
}

std::string Reconstructor::note() const {
  const std::int64_t slabs = ceil_div(options_.grid.size.z, plan_.slab.z);
  return join(
      {sharing() != Sharing::none ? "mirrored" : "", sharing() == Sharing::opposed ? "opposed" : "",
       slabs > 1 ? counted(slabs, "slab") : ""},
      ", ");
}

// An FFT of n points counts as 5 n log₂ n operations, and each pair of rows takes two FFTs.
Demands Reconstructor::demands() const {
  const std::int64_t views = options_.view_count();
  const auto slabs = static_cast<double>(ceil_div(options_.grid.size.z, plan_.slab.z));
  const auto rows = slabs * static_cast<double>(views * plan_.band.y);
  const auto length = static_cast<double>(plan_.fft.length);
  // A view and its opposite are one image to the back-projector, but twice the arithmetic.
  const std::int64_t per_layer = views_per_layer(sharing());
  Amounts back = backproject::demands_of(setup_, static_cast<double>(plan_.slab.count()),
                                         views / per_layer, plan_.batch_views / per_layer);
  for (auto& [resource, amount] : back) amount *= slabs;
  back[Resource::fma] *= static_cast<double>(per_layer);
  if (sharing() != Sharing::none) back[Resource::bilinear] /= 2;
  return {{backproject::kStage, back},
          {kFilterStage,
           {{Resource::memory, 2 * kFloatBytes * rows * static_cast<double>(plan_.band.x)},
            {Resource::fma, rows * 5 * length * std::log2(length)}}}};
}

bool can_mirror(const Options& options, const Plan& plan) {
  const bool whole = plan.slab == options.grid.size;
  const std::int64_t first_row = window_at(options, plan, 0).first_row;
  const bool centred =
      options.orbit.offset_v == 0 && 2 * first_row + plan.band.y == options.detector.y;
  return whole && centred && options.calibrated_views.empty() && options.orbit.pixel_v > 0 &&
         setup_for(options, plan, backproject::Design::batched).in_runs();
}

bool can_oppose(const Options& options, const Plan& plan) {
  return can_mirror(options, plan) && plan.fuses_filter &&
         ct::has_opposite_halves(options.scan(), options.grid);
}

}  // namespace triptych::fdk
