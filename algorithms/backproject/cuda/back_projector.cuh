// Back-projection under CUDA: which kernel a design takes, and its launches.
#pragma once

#include <algorithm>

#include "algorithms/backproject/cuda/runs.cuh"
#include "backends/cuda/launch.cuh"

namespace triptych::backproject {

// The setup's sharing is that of the images. A batched design has the run_knobs(), and any other
// a `block`.
template <class Images, class Voxels>
class CudaBackProjector {
 public:
  CudaBackProjector(cuda::Device& device, const Setup& setup, const Settings& knobs,
                    const char* stage = kStage)
      : setup_(setup),
        follows_rays_(setup.in_runs() && ThreadOrder::follows_rays(knobs)),
        lines_per_thread_(has_wide_runs(setup, knobs) ? kWideRunLines : 1),
        threads_per_line_(threads_per_line(setup, knobs)),
        kernel_(device, choose_kernel(setup, knobs), knobs.extent("block"), stage) {
    const std::int64_t across = std::max(follows_rays_ ? setup.volume.x : 1, setup.volume.y);
    require_within({1, ceil_div(across, knobs.extent("block").y), threads_per_line_},
                   device.limits().grid, "a grid");
  }

  // Back-projects the first views.size() images.
  void add(const Images& images, const Voxels& volume, std::span<const ViewMatrix> views,
           Clamp clamp) const {
    for (const Pass& pass : make_passes(setup_, views, clamp)) {
      KernelPass argument{.count = static_cast<int>(pass.views.size()),
                          .first_image = pass.first_image,
                          .lowest = pass.lowest,
                          .lookup = setup_.lookup(),
                          .order = ThreadOrder::of(setup_, pass, follows_rays_)};
      std::ranges::copy(pass.views, std::begin(argument.views));
      const Extent lines = argument.order.threads(setup_);
      kernel_.launch({lines.x / lines_per_thread_, lines.y, threads_per_line_}, images, volume,
                     argument);
    }
  }

 private:
  using Function = void (*)(Images, Voxels, KernelPass);

  static constexpr bool kIsSurface = std::is_same_v<Voxels, SurfaceVoxels>;

  static bool has_wide_runs(const Setup& setup, const Settings& knobs) {
    return kIsSurface && setup.in_runs() && !ThreadOrder::follows_rays(knobs) &&
           setup.volume.x % kWideRunLines == 0;
  }

  static Function choose_kernel(const Setup& setup, const Settings& knobs) {
    if constexpr (Images::kSharing == Sharing::none) {
      if (setup.design == Design::incremental) return add_to_lines<Images, Voxels>;
      if (!setup.in_runs()) return add_to_voxels<Images, Voxels>;
    }
    return kRunLength.select(knobs, [&](auto run) -> Function {
      if constexpr (kIsSurface) {
        if (has_wide_runs(setup, knobs)) return add_to_wide_runs<decltype(run)::value>;
      }
      return add_to_runs<Images, Voxels, decltype(run)::value>;
    });
  }

  static std::int64_t threads_per_line(const Setup& setup, const Settings& knobs) {
    if (setup.design == Design::incremental) return 1;
    if (!setup.in_runs()) return setup.volume.z;
    return ceil_div(slices_to_visit(static_cast<int>(setup.volume.z), setup.sharing),
                    knobs.integer(kRunLength.name));
  }

  Setup setup_;
  bool follows_rays_;
  int lines_per_thread_;
  std::int64_t threads_per_line_;
  cuda::Kernel<Function> kernel_;
};

}  // namespace triptych::backproject
