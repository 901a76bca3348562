#include "algorithms/fdk/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "algorithms/fdk/passes.hpp"
#include "backends/error.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych::fdk {
namespace {

struct Rows {
  std::int64_t first;
  std::int64_t end;
};

// The rows that any view samples for a slab, with one to spare at each end. On a true orbit, one
// view stands for all, with a box as wide as the slices' diagonal.
Rows rows_for(const Options& options, std::int64_t first_slice, std::int64_t depth) {
  const ct::Grid& grid = options.grid;
  const auto rows = static_cast<double>(options.detector.y);
  Vec3d half = grid.half_mm();
  half.z = static_cast<double>(depth - 1) * grid.voxel_mm.z / 2;
  const Vec3d centre{0, 0, grid.centre_mm(first_slice * grid.size.x * grid.size.y).z + half.z};
  const std::array one_view{options.orbit.view_at(0)};
  std::span<const ct::View> views = options.calibrated_views;
  if (views.empty()) {
    views = one_view;
    half.x = half.y = std::hypot(half.x, half.y);
  }
  const auto [low, high] = ct::rows_reached(views, options.detector, half, centre);
  return {std::llround(std::clamp(low - 2, 0.0, rows - 1)),
          std::llround(std::clamp(high + 2, 1.0, rows))};
}

// Splits the batch's row pairs into equal FFT batches, large enough to keep a GPU busy and small
// enough for its cache.
FftBatch fft_for(const Plan& plan, const Capacity& capacity) {
  constexpr std::int64_t kMaxRows = 32768;  // Every GPU has grids that high.
  const std::int64_t padded = 2 * plan.band.x;
  if (plan.fuses_filter) {
    const auto length = static_cast<int>(std::bit_ceil(static_cast<unsigned>(padded)));
    return {.length = std::max(length, kMinFusedLength), .rows = 0};
  }
  const std::int64_t length = fast_fft_length(padded);
  const std::int64_t bytes = std::min(32 * kMebibyte, capacity.bytes / 16);
  const std::int64_t max_pairs =
      std::clamp<std::int64_t>(bytes / (2 * kFloatBytes * length), 1, kMaxRows);
  const std::int64_t pairs = plan.batch_views * plan.row_pairs();
  return {.length = length, .rows = ceil_div(pairs, ceil_div(pairs, max_pairs))};
}

std::int64_t bytes_for(const Plan& plan, const Capacity& capacity) {
  // A view has its weights beside it, and mirrored images have up to two rows more.
  const std::int64_t batch = plan.batch_views * plan.band.x * (plan.band.y + 2);
  const std::int64_t spectra = 4 * plan.fft.count() + 4 * plan.fft.length;  // with a work area
  const std::int64_t floats =
      plan.slab.count() + plan.band.count() + capacity.batch_copies * batch + spectra;
  // A driver pads what it allocates, and takes some for itself.
  return kFloatBytes * (floats + floats / 16 + 256);
}

Plan plan_with(const Options& options, std::int64_t depth) {
  const Extent& size = options.grid.size;
  const ct::Padding padding = options.padding();
  Plan plan{.slab = {size.x, size.y, depth},
            .band = {padding.before + options.detector.x + padding.after, 1},
            .padding = padding};
  for (std::int64_t first = 0; first < size.z; first += depth) {
    const Rows rows = rows_for(options, first, depth);
    plan.band.y = std::max(plan.band.y, rows.end - rows.first);
  }
  return plan;
}

// Gives the plan the largest batch that fits, and says whether any does.
bool fit_batch(const Options& options, const Capacity& capacity, Plan& plan) {
  plan.fuses_filter = capacity.may_fuse_filter && 2 * plan.band.x <= kMaxFusedLength;
  const std::int64_t max_batch_bytes = std::min(
      capacity.batch_bytes, options.is_scan_in_file ? available_host_memory() / 4 : Capacity::kAny);
  // Smaller batches cost more passes over the volume than further slabs do.
  const std::int64_t min_views = plan.slab.z > 1 ? 8 : 1;
  for (std::int64_t views = capacity.batch_views; views >= min_views; views /= 2) {
    plan.batch_views = std::min(views, options.view_count());
    plan.fft = fft_for(plan, capacity);
    const std::int64_t batch_bytes = plan.batch_views * plan.band.count() * kFloatBytes;
    if (batch_bytes <= max_batch_bytes && bytes_for(plan, capacity) <= capacity.bytes) {
      return true;
    }
  }
  return false;
}

// Whether a voxel and its mirror image in z = 0 sample mirrored rows of the band.
bool can_mirror(const Options& options, const Plan& plan) {
  const bool whole = plan.slab == options.grid.size;
  const std::int64_t first_row = window_at(options, plan, 0).first_row;
  const bool centred =
      options.orbit.offset_v == 0 && 2 * first_row + plan.band.y == options.detector.y;
  return whole && centred && options.calibrated_views.empty() && options.orbit.pixel_v > 0;
}

// Opposing is the faster of the two, since a thread's voxels then lie in fewer rows of an image.
backproject::Sharing best_sharing(const Options& options, const Plan& plan, int texel_values) {
  using enum backproject::Sharing;
  if (!setup_for(options, plan, backproject::Design::batched).in_runs()) return none;
  const bool mirrors = can_mirror(options, plan);
  if (plan.fuses_filter && ct::has_opposite_halves(options.scan(), options.grid))
    return mirrors && texel_values == 4 ? mirrored_and_opposed : opposed;
  return mirrors ? mirrored : none;
}

}  // namespace

Plan make_plan(const Options& options, const Capacity& capacity) {
  if (options.degrees.empty()) throw bad_input("the scan has no views");
  const std::int64_t slices = options.grid.size.z;
  for (std::int64_t slabs = ceil_div(slices, capacity.slab.z);; slabs += ceil_div(slabs, 8)) {
    Plan plan = plan_with(options, ceil_div(slices, slabs));
    const bool within = plan.slab.fits_in(capacity.slab) && plan.band.fits_in(capacity.band);
    if (within && fit_batch(options, capacity, plan)) return plan;
    if (plan.slab.z > 1) continue;

    require_within(plan.slab, capacity.slab, "a texture for one slice");
    require_within(plan.band, capacity.band, "a texture for one slice's rows of the detector");
    throw unsupported(fmt::format(
        "one slice and its rows of a view need {}, and the device or `memory-limit` leaves {}",
        format_bytes(bytes_for(plan, capacity)),
        format_bytes(std::min(capacity.bytes, capacity.batch_bytes))));
  }
}

Plan make_sharing_plan(const Options& options, Capacity capacity, int texel_values) {
  Plan plan = make_plan(options, capacity);
  plan.sharing = best_sharing(options, plan, texel_values);
  if (!is_opposed(plan.sharing)) return plan;
  capacity.batch_views *= 2;
  Plan larger = plan;
  return fit_batch(options, capacity, larger) ? larger : plan;
}

backproject::Setup setup_for(const Options& options, const Plan& plan, backproject::Design design) {
  return {.design = design,
          .volume = plan.slab,
          .detector = plan.band,
          .nearest = options.interpolation == Interpolation::nearest,
          .by_distance = true,
          .upright = options.calibrated_views.empty() || backproject::is_upright(options.scan()),
          .overhang = options.overhang_rows,
          .batched_views = static_cast<int>(plan.batch_layers()),
          .sharing = plan.sharing};
}

backproject::Window window_at(const Options& options, const Plan& plan, std::int64_t slice) {
  const std::int64_t first_slice = slice - slice % plan.slab.z;
  const std::int64_t first_row = rows_for(options, first_slice, plan.slab.z).first;
  return {first_slice, std::min(first_row, options.detector.y - plan.band.y)};
}

}  // namespace triptych::fdk
