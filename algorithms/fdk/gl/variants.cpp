// FDK under OpenGL. The host stages one batch of views while the device works on the previous one.
#include "algorithms/backproject/gl/back_projector.hpp"
#include "algorithms/fdk/gl/row_filter.hpp"
#include "backends/gl/filler.hpp"

namespace triptych::fdk {
namespace {

using backproject::ComputeBackProjector;
using backproject::Design;
using backproject::FragmentBackProjector;
using Shape = gl::Texture::Shape;

Plan plan_for(const gl::Device& device, const Options& options, const Settings& knobs,
              Design design) {
  const gl::Device::Limits& limits = device.limits();
  Extent slab = limits.texture_layers;
  const std::int64_t slice_bytes = options.grid.size.x * options.grid.size.y * kFloatBytes;
  slab.z = std::clamp<std::int64_t>(limits.texture_bytes / slice_bytes, 1, slab.z);
  Capacity capacity{.bytes = device.memory_left(),
                    .slab = slab,
                    .band = limits.texture_layers,
                    .batch_bytes = limits.buffer_bytes,
                    .batch_copies = 2,
                    .may_fuse_filter = true};
  if (design != Design::batched) return make_plan(options, capacity);
  capacity.batch_views = knobs.integer("pass-views");
  return make_sharing_plan(options, capacity, 2);
}

template <class BackProjector>
class GlReconstructor final : public Reconstructor {
 public:
  using DeviceType = gl::Device;

  GlReconstructor(gl::Device& device, const Options& options, const Settings& knobs, Design design)
      : Reconstructor(options, plan_for(device, options, knobs, design), design),
        row_filter_(device, plan(), tables()),
        slab_(device, Shape::layers, plan().slab, 1, "the volume"),
        filler_(device, slab_),
        images_(device, Shape::layers, layers_for(plan().band, plan().batch_views, plan().sharing),
                voxels_per_fetch(plan().sharing), "a batch of images"),
        back_projector_(device, setup(), with_order_chosen(setup(), knobs), images_, slab_) {}

 private:
  void start_slab(std::span<const float> pixel_weights, StageClock& clock) override {
    clock.upload([&] { row_filter_.set_pixel_weights(pixel_weights); });
    clock.compute([&] { filler_.zero(slab_); });
  }

  void upload(const Batch& batch, StageClock& clock) override {
    clock.upload([&] {
      row_filter_.upload(batch.views, batch.weights);
      if (batch.opposite != nullptr)
        row_filter_.upload(batch.opposite->views, batch.opposite->weights, batch.views.count);
    });
  }

  void filter(const Batch& /*batch*/) override { row_filter_.filter(images_); }

  void back_project(const Batch& batch) override {
    back_projector_.add(batch.matrices, backproject::Clamp::none);
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download([&] { slab_.download(out, first_slice); });
  }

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
          {"tuned", "Many views per dispatch, and two voxels per fetch",
           batched_knobs({{"run-length", "8"}}), kTextureTolerance}),
  };
}

}  // namespace triptych::fdk
