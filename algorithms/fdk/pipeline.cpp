#include <algorithm>
#include <cmath>

#include "algorithms/backproject/runs.hpp"
#include "algorithms/ct/reconstruction.hpp"
#include "algorithms/fdk/fdk.hpp"
#include "backends/support/text.hpp"

namespace triptych::fdk {

Reconstructor::Reconstructor(Options options, const Plan& plan, backproject::Design design)
    : options_(std::move(options)),
      plan_(plan),
      setup_(setup_for(options_, plan, design)),
      tables_(options_, plan.fft.length) {}

void Reconstructor::load(ct::ScanValues scan) {
  ct::require_scan(scan, options_.detector, options_.view_count());
  scan_ = std::move(scan);
  slab_held_.reset();
}

void Reconstructor::reconstruct(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) {
  if (scan_.size() == 0) throw bad_input("no scan is loaded");
  ct::require_slices(out, options_.grid.size, first_slice);
  const std::int64_t slice = plan_.slab.x * plan_.slab.y;
  while (!out.empty()) {
    const std::int64_t left_in_slab = plan_.slab.z - first_slice % plan_.slab.z;
    const std::int64_t slices = std::min(std::ssize(out) / slice, left_in_slab);
    fill_from_slab(first_slice, out.first(slices * slice), clock);
    out = out.subspan(slices * slice);
    first_slice += slices;
  }
}

// All the slices of `out` lie in one slab.
void Reconstructor::fill_from_slab(std::int64_t first_slice, ArrayView<float> out,
                                   StageClock& clock) {
  const backproject::Window window = window_at(options_, plan_, first_slice);
  if (slab_held_ != window.first_slice) {
    slab_held_.reset();
    const bool is_in_place = offer_as_slab(out);
    compute_slab(window, clock);
    if (!is_in_place) slab_held_ = window.first_slice;  // The caller may change `out`.
  }
  download(first_slice - window.first_slice, out, clock);
}

// A volume of one slab keeps its matrices from one scan to the next.
const std::vector<backproject::ViewMatrix>& Reconstructor::matrices_for(
    const backproject::Window& window) {
  if (matrices_.empty() || plan_.slab != options_.grid.size) {
    matrices_ = backproject::make_matrices(options_.grid,
                                           padded(options_.scan(), options_.padding()), window);
  }
  return matrices_;
}

// Reading a file is in no stage, as it is for a scan that is loaded whole.
Strips Reconstructor::read_views(std::int64_t first, std::int64_t count,
                                 const ct::ScanValues::Crop& band, std::vector<float>& scratch,
                                 StageClock& clock) const {
  if (!scan_.is_in_file()) return scan_.views(first, count, band, scratch);
  Strips views;
  clock.off_the_clock([&] { views = scan_.views(first, count, band, scratch); });
  return views;
}

void Reconstructor::compute_slab(const backproject::Window& window, StageClock& clock) {
  const std::int64_t columns = plan_.band.x;
  const ct::ScanValues::Crop band{.pixels = options_.detector.count(),
                                  .start = window.first_row * options_.detector.x,
                                  .length = plan_.band.y * options_.detector.x};
  const std::vector<backproject::ViewMatrix>& matrices = matrices_for(window);
  const auto batch_of = [&](std::int64_t first, std::int64_t count, std::vector<float>& scratch) {
    return Batch{.views = read_views(first, count, band, scratch, clock),
                 .weights = tables_.view_weights.values().subspan(first * columns, count * columns),
                 .matrices = std::span(matrices).subspan(first, count)};
  };
  const std::int64_t end = options_.view_count() / views_per_layer(plan_.sharing);
  start_slab(tables_.pixel_weights.values().subspan(window.first_row * columns, plan_.band.count()),
             clock);
  clock.linear_share([&] {
    for (std::int64_t first = 0; first < end; first += plan_.batch_layers()) {
      const std::int64_t count = std::min(plan_.batch_layers(), end - first);
      Batch batch = batch_of(first, count, read_views_.front());
      Batch opposite;
      if (is_opposed(plan_.sharing)) {
        opposite = batch_of(end + first, count, read_views_.back());
        batch.opposite = &opposite;
      }
      upload(batch, clock);
      clock.compute([&] {
        clock.part(kFilterStage, [&] { filter(batch); });
        clock.part(backproject::kStage, [&] { back_project(batch); });
      });
    }
  });
}

std::string Reconstructor::note() const {
  const std::int64_t slabs = ceil_div(options_.grid.size.z, plan_.slab.z);
  return join({is_mirrored(plan_.sharing) ? "mirrored" : "",
               is_opposed(plan_.sharing) ? "opposed" : "", slabs > 1 ? counted(slabs, "slab") : ""},
              ", ");
}

// An FFT of n points counts as 5 n log₂ n operations, and each pair of rows takes two FFTs.
Demands Reconstructor::demands() const {
  const std::int64_t views = options_.view_count();
  const auto slabs = static_cast<double>(ceil_div(options_.grid.size.z, plan_.slab.z));
  const auto rows = slabs * static_cast<double>(views * plan_.band.y);
  const auto length = static_cast<double>(plan_.fft.length);
  // A view and its opposite are one image to the back-projector, but twice the arithmetic.
  const std::int64_t per_layer = views_per_layer(plan_.sharing);
  Amounts back = backproject::demands_of(setup_, static_cast<double>(plan_.slab.count()),
                                         views / per_layer, plan_.batch_layers());
  for (auto& [resource, amount] : back) amount *= slabs;
  back[Resource::fma] *= static_cast<double>(per_layer);
  if (is_mirrored(plan_.sharing)) back[Resource::bilinear] /= 2;
  return {{backproject::kStage, back},
          {kFilterStage,
           {{Resource::memory, 2 * kFloatBytes * rows * static_cast<double>(plan_.band.x)},
            {Resource::fma, rows * 5 * length * std::log2(length)}}}};
}

std::vector<Knob> batched_knobs(const Settings& defaults) {
  std::vector<Knob> knobs = backproject::run_knobs(defaults);
  knobs.push_back(backproject::pass_views_knob());
  return knobs;
}

}  // namespace triptych::fdk
