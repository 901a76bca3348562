// Back-projection under CUDA: which kernel a design takes, and its launches.
#pragma once

#include <algorithm>

#include "algorithms/backproject/cuda/kernels.cuh"
#include "algorithms/backproject/cuda/opposed.cuh"
#include "backends/cuda/launch.cuh"

namespace triptych::backproject {

// Mirrored images need a setup that is in_runs().
template <class Images, class Voxels>
class CudaBackProjector {
 public:
  CudaBackProjector(cuda::Device& device, const Setup& setup, const Extent& block,
                    const char* stage = kStage)
      : setup_(setup),
        threads_{setup.volume.x, ceil_div(setup.volume.y, kOpposed ? 2 : 1),
                 threads_per_line(setup)},
        kernel_(device, choose_kernel(setup), block, stage) {
    require_within({1, ceil_div(threads_.y, block.y), threads_.z}, device.limits().grid, "a grid");
  }

  // Back-projects the first views.size() images.
  void add(const Images& images, const Voxels& volume, std::span<const ViewMatrix> views,
           Clamp clamp) const {
    for (const Pass& pass : make_passes(setup_, views, clamp)) {
      KernelPass argument{.count = static_cast<int>(pass.views.size()),
                          .first_image = pass.first_image,
                          .lowest = pass.lowest,
                          .lookup = setup_.lookup()};
      std::ranges::copy(pass.views, std::begin(argument.views));
      kernel_.launch(threads_, images, volume, argument);
    }
  }

 private:
  static constexpr bool kOpposed = Images::kSharing == Sharing::opposed;

  using Function = void (*)(Images, Voxels, KernelPass);
  using Line = LineOf<Voxels, std::conditional_t<Images::kMirrored, ct::Mirrored, float>>;

  static Function choose_kernel(const Setup& setup) {
    if constexpr (!Images::kMirrored) {
      if (setup.design == Design::incremental) return add_to_lines<Images, Voxels>;
      if (!setup.in_runs()) return add_to_voxels<Images, Voxels>;
    }
    if constexpr (kOpposed) {
      return add_to_opposed_runs<Voxels>;
    } else {
      return add_to_runs<Images, Voxels>;
    }
  }

  static std::int64_t threads_per_line(const Setup& setup) {
    if (setup.design == Design::incremental) return 1;
    if (!setup.in_runs()) return setup.volume.z;
    return ceil_div(Line::slices(static_cast<int>(setup.volume.z)), Line::kRun);
  }

  Setup setup_;
  Extent threads_;
  cuda::Kernel<Function> kernel_;
};

}  // namespace triptych::backproject
