// Voxel-driven back-projection, which FDK and SART use too: each voxel gains its samples of a set
// of detector images. This is what the backends' back-projectors have in common.
#pragma once

#include <span>
#include <vector>

#include "algorithms/backproject/lookup.hpp"
#include "algorithms/common/knob.hpp"
#include "algorithms/ct/geometry.hpp"
#include "backends/support/resource.hpp"

namespace triptych::backproject {

inline constexpr const char* kStage = "back-project";

// A tolerance is the error of a sample's position in pixels, times 2 axes, times 2 since neighbours
// in a filtered row can have opposite signs. In a row of 4096, float32's error is 2^-12 pixels.
inline constexpr double kFloatTolerance = 4 * 0x1p-12;
// Texture units round their weights to 8 fractional bits.
inline constexpr double kTextureTolerance = 4 * 0x1p-9;

// The views that one pass over the volume adds, unless a knob says otherwise.
inline constexpr int kViewsPerPass = 32;
inline constexpr int kMaxViewsPerPass = 64;

// `block`, for a GPU's back-projector.
inline Knob main_block_knob(const std::string& fallback = "16x16") {
  Knob knob = block_knob(fallback);
  knob.stage = kStage;
  return knob;
}

// The slices and rows that are on the device, as parts of the whole volume and detector.
struct Window {
  std::int64_t first_slice = 0;
  std::int64_t first_row = 0;
};

std::vector<ViewMatrix> make_matrices(const ct::Grid& grid, const ct::Scan& scan,
                                      const Window& window = {});

// Whether every detector's columns run along z.
bool is_upright(const ct::Scan& scan);

// The rows to store if mirrored rows share a texel: the rows that voxels below z = 0 sample.
constexpr std::int64_t mirrored_rows(std::int64_t rows) {
  return rows / 2 + 1;
}

// Which further voxels a fetch serves.
enum class Sharing : std::uint8_t {
  none,
  mirrored,  // the mirror image in z = 0
  opposed,   // the voxel rotated by 180° about z, which has the same pixel in the opposite view
  mirrored_and_opposed,
};

constexpr bool is_mirrored(Sharing sharing) {
  return sharing == Sharing::mirrored || sharing == Sharing::mirrored_and_opposed;
}

constexpr bool is_opposed(Sharing sharing) {
  return sharing == Sharing::opposed || sharing == Sharing::mirrored_and_opposed;
}

// A layer of opposed images holds a view and its opposite, one from each half of the scan.
constexpr int views_per_layer(Sharing sharing) {
  return is_opposed(sharing) ? 2 : 1;
}

constexpr int voxels_per_fetch(Sharing sharing) {
  return views_per_layer(sharing) * (is_mirrored(sharing) ? 2 : 1);
}

// The layers that hold a batch of views.
constexpr Extent layers_for(const Extent& detector, std::int64_t views, Sharing sharing) {
  return {detector.x, is_mirrored(sharing) ? mirrored_rows(detector.y) : detector.y,
          views / views_per_layer(sharing)};
}

enum class Design : std::uint8_t {
  brute_force,  // a pass for each view, and the whole matrix product for each voxel
  incremental,  // a pass for each view, and the product's x and y terms once for each line along z
  batched,      // many views in each pass, so that the volume is read and written seldom
};

struct Setup {
  Design design = Design::incremental;
  Extent volume;
  Extent detector;
  bool nearest = false;
  bool by_distance = false;
  bool upright = false;
  double overhang = 0;  // see Lookup
  int batched_views = kViewsPerPass;
  Sharing sharing = Sharing::none;  // Any other needs a setup that is in_runs().

  [[nodiscard]] Lookup lookup() const;
  [[nodiscard]] int views_per_pass() const { return design == Design::batched ? batched_views : 1; }
  // Whether the kernel processes runs of voxels along z, computing one Column per run.
  [[nodiscard]] bool in_runs() const {
    constexpr int kMinSlices = 8;
    return design == Design::batched && upright && volume.z >= kMinSlices;
  }
};

// The views that one pass over the volume adds.
struct Pass {
  std::span<const ViewMatrix> views;
  int first_image = 0;
  float lowest = 0;  // Voxels that end up below this are raised to it.
};

enum class Clamp : std::uint8_t { none, at_zero };

// Only the last pass clamps. To clamp, no voxel may be negative beforehand.
std::vector<Pass> make_passes(const Setup& setup, std::span<const ViewMatrix> views, Clamp clamp);

// The minimum resources for adding `views` to `voxels`, in batches of `at_a_time` views.
Amounts demands_of(const Setup& setup, double voxels, std::int64_t views, std::int64_t at_a_time);

}  // namespace triptych::backproject
