// FDK under OpenGL. The host stages one batch of views while the device works on the previous one.
#include "algorithms/backproject/gl/back_projector.hpp"
#include "algorithms/fdk/gl/row_filter.hpp"
#include "backends/gl/filler.hpp"

namespace triptych::fdk {
namespace {

using backproject::ComputeBackProjector;
using backproject::Design;
using backproject::FragmentBackProjector;
using backproject::Sharing;
using Shape = gl::Texture::Shape;

Plan plan_for(const gl::Device& device, const Options& options) {
  const gl::Device::Limits& limits = device.limits();
  Extent slab = limits.texture_layers;
  const std::int64_t slice_bytes = options.grid.size.x * options.grid.size.y * kFloatBytes;
  slab.z = std::clamp<std::int64_t>(limits.texture_bytes / slice_bytes, 1, slab.z);
  return make_plan(options, {.bytes = device.memory_left(),
                             .slab = slab,
                             .band = limits.texture_layers,
                             .batch_bytes = limits.buffer_bytes,
                             .batch_copies = 2,
                             .may_fuse_filter = true});
}

template <class BackProjector>
class GlReconstructor final : public Reconstructor {
 public:
  using DeviceType = gl::Device;

  GlReconstructor(gl::Device& device, const Options& options, const Settings& knobs, Design design)
      : Reconstructor(options, plan_for(device, options), design),
        mirrored_(design == Design::batched && can_mirror(options, plan())),
        row_filter_(device, plan(), tables()),
        slab_(device, Shape::layers, plan().slab, 1, "the volume"),
        filler_(device, slab_),
        images_(device, Shape::layers, image_extent(), mirrored_ ? 2 : 1, "a batch of images"),
        back_projector_(device, setup(), knobs, images_, slab_) {}

 private:
  [[nodiscard]] Extent image_extent() const {
    const Extent& band = plan().band;
    return {band.x, mirrored_ ? backproject::mirrored_rows(band.y) : band.y, plan().batch_views};
  }

  [[nodiscard]] Sharing sharing() const override {
    return mirrored_ ? Sharing::mirrored : Sharing::none;
  }

  void start_slab(std::span<const float> pixel_weights, StageClock& clock) override {
    clock.upload([&] { row_filter_.set_pixel_weights(pixel_weights); });
    clock.compute([&] { filler_.zero(slab_); });
  }

  void upload(const Batch& batch, StageClock& clock) override {
    clock.upload([&] { row_filter_.upload(batch.views, batch.weights); });
  }

  void filter(const Batch& /*batch*/) override { row_filter_.filter(images_); }

  void back_project(const Batch& batch) override {
    back_projector_.add(batch.matrices, backproject::Clamp::none);
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download([&] { slab_.download(out, first_slice); });
  }

  bool mirrored_;
  GlRowFilter row_filter_;
  gl::Texture slab_;
  gl::Filler filler_;
  gl::Texture images_;
  BackProjector back_projector_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::gl_variants() {
  const std::vector<Knob> knobs{backproject::main_block_knob()};
  return {
      make_variant<GlReconstructor<FragmentBackProjector>, Design::brute_force>(
          {"fragment",
           "One draw per view and slice, blended into the volume",
           {},
           kTextureTolerance}),
      make_variant<GlReconstructor<ComputeBackProjector>, Design::incremental>(
          {"plain", "One view per dispatch, incrementally along z", knobs, kTextureTolerance}),
      make_variant<GlReconstructor<ComputeBackProjector>, Design::batched>(
          {"tuned", "Many views per dispatch, and on a centred detector two voxels per fetch",
           knobs, kTextureTolerance}),
  };
}

}  // namespace triptych::fdk
