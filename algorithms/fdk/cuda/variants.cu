// FDK under CUDA. One batch of views is uploaded while the previous one is filtered and
// back-projected.
#include "algorithms/backproject/cuda/back_projector.cuh"
#include "algorithms/fdk/cuda/filter_at_once.cuh"
#include "algorithms/fdk/cuda/filter_in_steps.cuh"
#include "backends/cuda/double_buffer.hpp"
#include "backends/cuda/peak.hpp"

namespace triptych::fdk {
namespace {

using backproject::Design;
using backproject::Float16;
using backproject::Float32;
using backproject::Images;
using backproject::LinearVoxels;
using backproject::Sharing;

Plan plan_for(const cuda::Device& device, const Options& options, const Settings& knobs,
              Design design, int texel_values) {
  const cuda::Device::Limits& limits = device.limits();
  Capacity capacity{.bytes = device.memory_left(),
                    .slab = limits.grid,
                    .band = limits.texture_layers,
                    .batch_copies = 3};
  if (design != Design::batched) return make_plan(options, capacity);
  capacity.batch_views = knobs.integer("pass-views");
  capacity.may_fuse_filter = true;
  return make_sharing_plan(options, capacity, texel_values);
}

// Variants that usually use the fused filter have no `block-filter` knob. Opposed images are always
// fused.
template <class Images>
std::unique_ptr<RowFilter<Images>> make_filter(cuda::Device& device, const Plan& plan,
                                               const Tables& tables, const Settings& knobs) {
  if constexpr (!is_opposed(Images::kSharing)) {
    const Extent block = knobs.has("block-filter") ? knobs.extent("block-filter") : Extent{256};
    if (!plan.fuses_filter)
      return std::make_unique<UnfusedFilter<Images>>(device, plan, tables, block);
  }
  return std::make_unique<FusedFilter<Images>>(device, plan, tables);
}

template <class Images>
class CudaReconstructor final : public Reconstructor {
 public:
  CudaReconstructor(cuda::Device& device, const Options& options, const Settings& knobs,
                    const Plan& plan, Design design)
      : Reconstructor(options, plan, design),
        back_projector_(device, setup(), with_order_chosen(setup(), knobs)),
        row_filter_(make_filter<Images>(device, plan, tables(), knobs)),
        peak_(device, kFilterStage),
        slab_(device, plan.slab.count(), "the volume"),
        pixel_weights_(device, plan.band.count(), "the pixels' weights"),
        falloff_(device, plan.band.x, "the padding"),
        double_buffer_(device, plan.batch_views * plan.band.x * (plan.band.y + 1),
                       "a batch of views"),
        layers_(Images::allocate(device, plan.band, plan.batch_views)) {
    falloff_.upload(tables().falloff);
    device.pin(tables().pixel_weights);
    device.pin(tables().view_weights);
  }

 private:
  static constexpr bool kHalf = std::is_same_v<decltype(Images::format), Float16>;

  [[nodiscard]] Images images() const {
    if constexpr (kHalf) {
      return {layers_, {peak_.data(), tables().gain}};
    } else {
      return {layers_, {}};
    }
  }

  bool offer_as_slab(ArrayView<float> out) override {
    const bool suits = out.memory() == Memory::cuda && out.size() == slab_.view().size();
    voxels_ = suits ? out : slab_.view();
    return suits;
  }

  void start_slab(std::span<const float> pixel_weights, StageClock& clock) override {
    clock.upload([&] { pixel_weights_.queue_upload(pixel_weights); });
    clock.compute([&] { cuda::zero(voxels_); });
  }

  // Views on the device are read where they lie, but float16's scale is found in a packed copy.
  static bool is_read_in_place(const Batch& batch) {
    return !kHalf && batch.views.values.memory() == Memory::cuda;
  }

  const float* pixels_of(const Batch& batch) {
    return is_read_in_place(batch) ? batch.views.values.data() : double_buffer_.append(batch.views);
  }

  const float* weights_of(const Batch& batch) {
    const float* weights = double_buffer_.append(Strips::of(batch.weights));
    if (batch.opposite != nullptr) double_buffer_.append(Strips::of(batch.opposite->weights));
    return weights;
  }

  void upload(const Batch& batch, StageClock& clock) override {
    const auto copy = [&] {
      raw_ = {.pixels = pixels_of(batch),
              .opposite_pixels = batch.opposite != nullptr ? pixels_of(*batch.opposite) : nullptr,
              .view_pitch = is_read_in_place(batch) ? batch.views.pitch : batch.views.length,
              .weights = weights_of(batch),
              .pixel_weights = pixel_weights_.data(),
              .falloff = falloff_.data(),
              .columns = static_cast<int>(plan().band.x),
              .padding_before = static_cast<int>(plan().padding.before),
              .measured_columns = static_cast<int>(plan().measured_columns()),
              .rows = static_cast<int>(plan().band.y),
              .count = static_cast<int>(batch.views.count)};
    };
    double_buffer_.advance([&] { clock.upload_early(copy); });
  }

  void filter(const Batch& batch) override {
    // In the packed copy, the opposite views follow the others.
    if constexpr (kHalf)
      peak_.find(raw_.pixels, views_per_layer(plan().sharing) * batch.views.total());
    row_filter_->filter(raw_, images());
  }

  void back_project(const Batch& batch) override {
    const LinearVoxels voxels{voxels_.data(), cuda::to_int3(plan().slab)};
    back_projector_.add(images(), voxels, batch.matrices, backproject::Clamp::none);
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    const std::int64_t first_voxel = first_slice * plan().slab.x * plan().slab.y;
    clock.download([&] {
      if (out.data() != voxels_.data()) slab_.download(out, first_voxel);
    });
  }

  backproject::CudaBackProjector<Images, LinearVoxels> back_projector_;
  std::unique_ptr<RowFilter<Images>> row_filter_;
  cuda::Peak peak_;
  cuda::Buffer<float> slab_;
  cuda::Buffer<float> pixel_weights_;
  cuda::Buffer<float> falloff_;
  cuda::DoubleBuffer double_buffer_;
  cuda::Texture layers_;
  RawViews raw_{};
  ArrayView<float> voxels_;  // `slab_`, or the caller's array
};

template <class Format, Sharing kSharing, class... Arguments>
std::unique_ptr<Reconstructor> make_with(Arguments&&... arguments) {
  using Class = CudaReconstructor<Images<Format, kSharing>>;
  return std::make_unique<Class>(std::forward<Arguments>(arguments)...);
}

// A fetch of 8 bytes takes hardly longer than one of 4.
template <Design kDesign, class Format = Float32>
std::unique_ptr<Reconstructor> make(cuda::Device& device, const Options& options,
                                    const Settings& knobs) {
  constexpr int kTexelValues = 64 / Format::kBits;
  const Plan plan = plan_for(device, options, knobs, kDesign, kTexelValues);
  if constexpr (kTexelValues == 4) {
    if (plan.sharing == Sharing::mirrored_and_opposed) {
      return make_with<Format, Sharing::mirrored_and_opposed>(device, options, knobs, plan,
                                                              kDesign);
    }
  }
  if (plan.sharing == Sharing::opposed)
    return make_with<Format, Sharing::opposed>(device, options, knobs, plan, kDesign);
  if (plan.sharing == Sharing::mirrored)
    return make_with<Format, Sharing::mirrored>(device, options, knobs, plan, kDesign);
  return make_with<Format, Sharing::none>(device, options, knobs, plan, kDesign);
}

}  // namespace

Variants<Reconstructor> Reconstructor::cuda_variants() {
  const std::vector<Knob> knobs{backproject::main_block_knob(), block_knob("256x1", kFilterStage)};
  return {
      make_variant(
          {"brute-force", "One view per launch, with the whole matrix product for each voxel",
           knobs, kTextureTolerance},
          make<Design::brute_force>),
      make_variant(
          {"plain", "One view per launch, incrementally along z", knobs, kTextureTolerance},
          make<Design::incremental>),
      make_variant(
          {"tuned", "One kernel to filter, many views per launch, and two voxels per fetch",
           batched_knobs(), kTextureTolerance},
          make<Design::batched>),
      make_variant({"half", "The same from float16 texels, with four voxels per fetch",
                    batched_knobs({{"run-length", "8"}}), kHalfTolerance},
                   make<Design::batched, Float16>),
  };
}

}  // namespace triptych::fdk
