// How a GPU's threads share out the volume, when each takes a run of voxels along z.
#pragma once

#include "algorithms/backproject/passes.hpp"
#include "algorithms/common/compile_time_knob.hpp"

namespace triptych::backproject {

inline constexpr CompileTimeKnob<16, 4, 8> kRunLength{
    "run-length", "The slices that a thread back-projects into", kStage};

// `block`, `run-length` and `thread-order`, with these defaults where they differ from the usual.
std::vector<Knob> run_knobs(const Settings& defaults = {}, const std::string& stage = kStage);
// `pass-views`
Knob pass_views_knob();
// The knobs, with the order that `auto` stands for. Following the rays pays where a texel is
// shared. Otherwise whole warps along x are faster, so the block's threads are laid in rows of 32.
Settings with_order_chosen(const Setup& setup, const Settings& knobs);

// Which line along z each thread takes. A texture unit serves four consecutive threads at once, and
// is faster when their texels are close. So those four may lie along the rays: one line apart along
// the axis that the rays mostly follow, and `slope` lines apart across it.
struct ThreadOrder {
  bool is_along_y = false;
  float slope = 0;

  // The order that the knobs ask for, by the central ray of the pass's middle view.
  static ThreadOrder of(const Setup& setup, const Pass& pass, bool follows_rays);
  static bool follows_rays(const Settings& knobs) { return knobs.text("thread-order") == "rays"; }

  // The threads along the rays and across them. An opposed thread takes two lines.
  [[nodiscard]] Extent threads(const Setup& setup) const;
};

// The slices that have a thread. A mirrored thread takes two at a time.
constexpr int slices_to_visit(int depth, Sharing sharing) {
  return is_mirrored(sharing) ? (depth + 1) / 2 : depth;
}

}  // namespace triptych::backproject
