// Holograms under OpenGL: in the design of cuda/direct.cuh, and as matrix products.
#include <fmt/core.h>

#include "algorithms/hologram/gl/solver.hpp"
#include "backends/error.hpp"

namespace triptych::hologram {
namespace {

// Propagates by a tree of partial sums. Subclasses supply the back-propagation.
class TreeSumSolver : public GlSolver {
 protected:
  TreeSumSolver(gl::Device& device, const Options& options, const Settings& knobs)
      : GlSolver(device, options),
        group_(knobs.extent("block").count()),
        groups_(ceil_div(options.optics.slm.count(), 2 * group_)),
        add_pixels_(compile("add_terms.comp", {group_}, {"FROM_PIXELS true"})),
        sums_(allocate_sums(groups_)) {}

 private:
  void propagate() final {
    set_up(add_pixels_);
    sums_.bind(kTermsBinding);
    sums_.bind(kSumsBinding);
    add_pixels_.set("term_count", raster().count());
    add_pixels_.set("share", static_cast<int>(2 * group_));
    for (int first = 0; first < count(); first += traps_per_command()) {
      add_pixels_.set("first_trap", first);
      add_pixels_.dispatch({groups_ * group_, std::min(traps_per_command(), count() - first)});
    }
    gl::barrier();
    add_all(sums_, static_cast<int>(groups_));
  }

  std::int64_t group_;
  std::int64_t groups_;  // for each trap
  gl::ComputeProgram add_pixels_;
  gl::Buffer<Phasor> sums_;
};

class FragmentSolver final : public TreeSumSolver {
 public:
  FragmentSolver(gl::Device& device, const Options& options, const Settings& knobs)
      : TreeSumSolver(device, options, knobs),
        superpose_("algorithms/hologram/gl/superpose.frag", defines()) {}

 private:
  void back_propagate(Pass pass) override {
    set_up(superpose_, pass);
    for (int row = 0; row < raster().rows; row += rows_per_command()) {
      superpose_.draw(phases(), 0, row, std::min(rows_per_command(), raster().rows - row));
    }
  }

  gl::FragmentProgram superpose_;
};

class DirectSolver final : public TreeSumSolver {
 public:
  DirectSolver(gl::Device& device, const Options& options, const Settings& knobs)
      : TreeSumSolver(device, options, knobs),
        superpose_(compile("superpose_pixels.comp", {knobs.extent("block").count()})) {}

 private:
  void back_propagate(Pass pass) override {
    set_up(superpose_, pass);
    for (int row = 0; row < raster().rows; row += rows_per_command()) {
      superpose_.set("first_row", row);
      superpose_.dispatch({raster().columns * std::min(rows_per_command(), raster().rows - row)});
    }
    gl::barrier();
  }

  gl::ComputeProgram superpose_;
};

constexpr std::int64_t kPatch = 4;  // as in tile_product.glsl

// How many terms pass through shared memory at a time. Throws `unsupported` if none would fit
// beside gather_tiles.comp's quad for each invocation.
std::int64_t depth_for(const Extent& block) {
  constexpr std::int64_t kMaxDepth = 8;
  constexpr std::int64_t kMaxQuads = gl::Device::kSharedBytes / (kPatch * sizeof(Phasor));
  const std::int64_t fitting = (kMaxQuads - block.count()) / (block.x + block.y);
  if (fitting < 1) {
    throw unsupported(fmt::format("a `block` of {}x{} needs more than {} KiB of shared memory",
                                  block.x, block.y, gl::Device::kSharedBytes / 1024));
  }
  return std::min({block.x, block.y, kMaxDepth, fitting});
}

class TileSolver final : public GlSolver {
 public:
  TileSolver(gl::Device& device, const Options& options, const Settings& knobs)
      : GlSolver(device, options),
        block_(knobs.extent("block")),
        band_(ceil_div(options.optics.slm.y, kMaxBands)),
        superpose_(compile("superpose_tiles.comp", block_, tiling())),
        gather_(compile("gather_tiles.comp", block_, tiling())),
        wavefront_(gl::bindable<Phasor>(device, options.optics.slm.count(), "the wavefront")),
        shares_(allocate_sums(shares_per_trap())) {}

 private:
  static constexpr std::int64_t kMaxBands = 8;  // Bands let even a few traps fill a GPU.

  [[nodiscard]] gl::Defines tiling() const {
    return {fmt::format("DEPTH {}", depth_for(block_)), fmt::format("BAND {}", band_)};
  }
  [[nodiscard]] std::int64_t patches_across() const { return ceil_div(raster().columns, kPatch); }
  [[nodiscard]] std::int64_t bands() const { return ceil_div(raster().rows, band_); }
  [[nodiscard]] int shares_per_trap() const {
    return static_cast<int>(bands() * ceil_div(patches_across(), block_.x));
  }

  void back_propagate(Pass pass) override {
    const int rows = rows_per_command(kPatch * block_.y);
    set_up(superpose_, pass);
    wavefront_.bind(kWavefrontBinding);
    for (int row = 0; row < raster().rows; row += rows) {
      superpose_.set("first_row", row);
      superpose_.dispatch(
          {patches_across(), ceil_div(std::min(rows, raster().rows - row), kPatch)});
    }
    gl::barrier();
  }

  void propagate() override {
    const int batch = traps_per_command(kPatch * block_.y);
    set_up(gather_);
    wavefront_.bind(kWavefrontBinding);
    shares_.bind(kSumsBinding);
    for (int first = 0; first < count(); first += batch) {
      gather_.set("first_trap", first);
      gather_.dispatch(
          {patches_across(), ceil_div(std::min(batch, count() - first), kPatch), bands()});
    }
    gl::barrier();
    add_all(shares_, shares_per_trap());
  }

  Extent block_;
  std::int64_t band_;  // rows
  gl::ComputeProgram superpose_;
  gl::ComputeProgram gather_;
  gl::Buffer<Phasor> wavefront_;
  gl::Buffer<Phasor> shares_;
};

}  // namespace

Variants<Solver> Solver::gl_variants() {
  const std::vector<Knob> in_line{block_knob("256x1")};
  return {make_variant<FragmentSolver>(
              {"fragment", "A fragment shader for SR's pass, and compute shaders for GSW's sums",
               in_line, kTolerance}),
          make_variant<DirectSolver>({"plain",
                                      "An invocation for each pixel, and a tree of partial sums",
                                      in_line, kTolerance}),
          make_variant<TileSolver>({"tuned",
                                    "Products of each axis's phasors, in tiles",
                                    {block_knob("16x8")},
                                    kTolerance})};
}

}  // namespace triptych::hologram
