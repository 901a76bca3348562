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

// The most views that one pass over the volume adds.
inline constexpr int kViewsPerPass = 32;
// The voxels of a GPU thread in the `runs` kernel.
inline constexpr int kRunLength = 16;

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
  opposed,   // the mirror image, and both voxels rotated by 180°, from the opposite view
};

// A layer of opposed images holds a view and its opposite, one from each half of the scan.
constexpr int views_per_layer(Sharing sharing) {
  return sharing == Sharing::opposed ? 2 : 1;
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

  [[nodiscard]] Lookup lookup() const;
  [[nodiscard]] int views_per_pass() const { return design == Design::batched ? kViewsPerPass : 1; }
  // Whether the kernel processes runs of voxels along z, computing one Column per run.
  [[nodiscard]] bool in_runs() const {
    return design == Design::batched && upright && volume.z >= kRunLength / 2;
  }
};

// The views that one pass over the volume adds.
struct Pass {
  std::span<const ViewMatrix> views;
  int first_image = 0;
  float lowest = 0;  // Voxels that end up below this are raised to it.
};

enum class Clamp : std::uint8_t { none, at_zero };

// Only the last pass clamps.
std::vector<Pass> make_passes(const Setup& setup, std::span<const ViewMatrix> views, Clamp clamp);

// The minimum resources for adding `views` to `voxels`, in batches of `at_a_time` views.
Amounts demands_of(const Setup& setup, double voxels, std::int64_t views, std::int64_t at_a_time);

}  // namespace triptych::backproject
