// How a reconstruction is cut up to fit a device: the volume into slabs of slices, each of which
// needs only a band of the detector's rows, and the scan into batches of views.
#pragma once

#include "algorithms/backproject/passes.hpp"
#include "algorithms/fdk/options.hpp"
#include "backends/support/fft.hpp"

namespace triptych::fdk {

struct Capacity {
  static constexpr std::int64_t kAny = std::int64_t{1} << 40;

  std::int64_t bytes = 0;
  Extent slab{kAny, kAny, kAny};
  Extent band{kAny, kAny};
  std::int64_t batch_bytes = kAny;  // of the views as they are uploaded
  std::int64_t batch_views = backproject::kViewsPerPass;
  int batch_copies = 1;          // copies of a batch on the device, filtered or not
  bool may_fuse_filter = false;  // as passes.hpp describes
};

struct Plan {
  Extent slab;
  Extent band;  // as wide as the padded detector, and as high as the slab that needs the most rows
  ct::Padding padding;
  std::int64_t batch_views = 1;
  bool fuses_filter = false;
  backproject::Sharing sharing = backproject::Sharing::none;
  FftBatch fft;  // for a GPU: pairs of the band's mirrored rows, and none if the filter is fused

  [[nodiscard]] std::int64_t measured_columns() const {
    return band.x - padding.before - padding.after;
  }
  [[nodiscard]] std::int64_t batch_layers() const { return batch_views / views_per_layer(sharing); }
  [[nodiscard]] std::int64_t row_pairs() const { return ceil_div(band.y, 2); }
};

// The fewest slabs that fit. Throws `unsupported` if not even a slice does.
Plan make_plan(const Options& options, const Capacity& capacity);

// For a batched back-projector on a GPU: a plan in which a fetch serves as many voxels as the
// scan's symmetries allow, up to `texel_values`. The capacity's `batch_views` counts layers.
Plan make_sharing_plan(const Options& options, Capacity capacity, int texel_values);

backproject::Setup setup_for(const Options& options, const Plan& plan, backproject::Design design);

// The slab that holds a slice, and its band.
backproject::Window window_at(const Options& options, const Plan& plan, std::int64_t slice);

}  // namespace triptych::fdk
