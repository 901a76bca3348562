// Back-projection alone, under CUDA.
#include "algorithms/backproject/backproject.hpp"
#include "algorithms/backproject/cuda/back_projector.cuh"
#include "backends/cuda/buffer.hpp"

namespace triptych::backproject {
namespace {

class CudaEngine final : public BackProjector {
 public:
  using DeviceType = cuda::Device;

  CudaEngine(cuda::Device& device, const Options& options, const Settings& knobs, Design design)
      : BackProjector(options, design),
        projector_(device, setup(), knobs, "compute"),
        volume_(device, options.volume.count(), "the volume"),
        images_(PlainImages::allocate(device, options.detector, batch_views())) {}

 private:
  void zero() override { volume_.zero(); }

  void add(ArrayView<const float> views, std::span<const ViewMatrix> matrices,
           StageClock& clock) override {
    const Extent batch{setup().detector.x, setup().detector.y, std::ssize(matrices)};
    const LinearVoxels voxels{volume_.data(), cuda::to_int3(setup().volume)};
    clock.upload([&] { images_.upload(views, batch); });
    clock.compute([&] { projector_.add({images_, {}}, voxels, matrices, Clamp::none); });
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download(
        [&] { volume_.download(out, first_slice * setup().volume.x * setup().volume.y); });
  }

  CudaBackProjector<PlainImages, LinearVoxels> projector_;
  cuda::Buffer<float> volume_;
  cuda::Texture images_;
};

}  // namespace

Variants<BackProjector> BackProjector::cuda_variants() {
  const std::vector<Knob> knobs{block_knob("16x16")};
  return {
      make_variant<CudaEngine, Design::incremental>(
          {"plain", "One view at a time, incrementally along z", knobs, kTextureTolerance}),
      make_variant<CudaEngine, Design::batched>(
          {"tuned", "Many views at a time, for runs of voxels along z",
           run_knobs({{"block", "32x4"}, {"thread-order", "x"}}, "compute"), kTextureTolerance}),
  };
}

}  // namespace triptych::backproject
