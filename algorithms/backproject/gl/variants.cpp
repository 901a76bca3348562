// Back-projection alone, under OpenGL.
#include "algorithms/backproject/backproject.hpp"
#include "algorithms/backproject/gl/back_projector.hpp"
#include "backends/gl/filler.hpp"

namespace triptych::backproject {
namespace {

class GlEngine final : public BackProjector {
 public:
  using DeviceType = gl::Device;

  GlEngine(gl::Device& device, const Options& options, const Settings& knobs, Design design)
      : BackProjector(options, design),
        volume_(device, gl::Texture::Shape::layers, options.volume, 1, "the volume"),
        filler_(device, volume_),
        images_(device, gl::Texture::Shape::layers,
                {options.detector.x, options.detector.y, batch_views()}, 1, "a batch of images"),
        projector_(device, setup(), knobs, images_, volume_) {}

 private:
  void zero() override { filler_.zero(volume_); }

  void add(ArrayView<const float> views, std::span<const ViewMatrix> matrices,
           StageClock& clock) override {
    clock.upload([&] { images_.upload(views); });
    clock.compute([&] { projector_.add(matrices, Clamp::none); });
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download([&] { volume_.download(out, first_slice); });
  }

  gl::Texture volume_;
  gl::Filler filler_;
  gl::Texture images_;
  ComputeBackProjector projector_;
};

}  // namespace

Variants<BackProjector> BackProjector::gl_variants() {
  const std::vector<Knob> knobs{block_knob("16x16")};
  return {
      make_variant<GlEngine, Design::incremental>(
          {"plain", "One view at a time, incrementally along z", knobs, kTextureTolerance}),
      make_variant<GlEngine, Design::batched>(
          {"tuned", "Many views at a time, for runs of voxels along z",
           run_knobs({{"block", "32x4"}, {"thread-order", "x"}}, "compute"), kTextureTolerance}),
  };
}

}  // namespace triptych::backproject
