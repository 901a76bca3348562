// SART under CUDA. The variants differ in where the volume lives, and in the back-projector's
// design.

#include "algorithms/backproject/cuda/back_projector.cuh"
#include "algorithms/sart/cuda/volumes.cuh"
#include "algorithms/sart/gpu.hpp"
#include "backends/cuda/reduce.cuh"

namespace triptych::sart {
namespace {

using backproject::Design;
using backproject::PlainImages;
using Fan = raycast::RayFan<float>;

struct SubsetRays {
  raycast::Scene<float> scene;
  const Fan* fans;
  const float* measured;
  float* squares;  // for each pixel, over all views
  float scale;
  float min_length_mm;
  int lanes;
};

// Neighbouring threads share a ray. As in the ray caster, the grid runs through a band of rows in
// every view before it starts the next band. It works downwards and the back-projector upwards,
// so that each starts on the slices that the other has left in the cache.
template <class Sampler>
__global__ void correct_rays(Sampler sampler, SubsetRays rays, PlainImages corrections) {
  const int column = (blockIdx.x * blockDim.x + threadIdx.x) / rays.lanes;
  const int lane = threadIdx.x % rays.lanes;
  const int view = blockIdx.y;
  const int band = rays.fans[view].per_row.z > 0 ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
  const int row = band * blockDim.y + threadIdx.y;
  const bool on_detector = column < rays.scene.columns && row < rays.scene.rows;

  raycast::March<float> march;
  if (on_detector) march = plan_march(rays.scene, rays.fans[view], column, row);
  float integral = raycast::integrate(sampler, share_of(march, lane, rays.lanes));
  for (int apart = rays.lanes / 2; apart > 0; apart /= 2) {
    integral += __shfl_down_sync(~0U, integral, apart);
  }
  if (!on_detector || lane != 0) return;

  const int pixel = row * rays.scene.columns + column;
  const std::size_t first_pixel =
      static_cast<std::size_t>(view) * rays.scene.rows * rays.scene.columns;
  const float residual = rays.measured[first_pixel + pixel] - integral;
  const float per_mm = residual_per_mm(residual, march.length_mm(), rays.min_length_mm);
  corrections.store(column, row, view, {rays.scale * per_mm});
  atomicAdd(&rays.squares[pixel], residual * residual);
}

// In one block. It leaves zeros in `values`.
__global__ void take_sum(float* values, int count, double* sum) {
  double own = 0;
  for (int i = cuda::thread_rank(); i < count; i += cuda::block_threads()) own += values[i];
  for (int i = cuda::thread_rank(); i < count; i += cuda::block_threads()) values[i] = 0;
  const double all = cuda::sum_block(own);
  if (cuda::thread_rank() == 0) *sum = all;
}

constexpr Extent kSumBlock{1024};

template <class Volume>
class CudaReconstructor final : public Reconstructor {
 public:
  using DeviceType = cuda::Device;

  CudaReconstructor(cuda::Device& device, const Options& given, const Settings& knobs,
                    Design design)
      : Reconstructor(given, design),
        scene_(raycast::make_scene<float>(given.rays())),
        pixels_(given.scan.detector.count()),
        ray_block_(knobs.extent("block-project")),
        lanes_(lanes_per_ray(design, given, ray_block_.x)),
        correct_(device, correct_rays<Sampler>, ray_block_, kProjectStage),
        take_sum_(device, take_sum, kSumBlock, "residual"),
        back_projector_(device, setup(), knobs),
        volume_(device, given.rays()),
        fans_(device, std::ssize(given.scan.views), "the views' geometry"),
        measured_(device, given.scan.ray_count(), "the scan"),
        squares_(device, pixels_, "the residuals"),
        sum_(device, 1, "the residuals"),
        corrections_(PlainImages::allocate(device, given.scan.detector, options().subset)) {
    fans_.upload(raycast::make_fans<float>(given.grid, options().scan.views));
  }

 private:
  using Sampler = decltype(std::declval<Volume>().sampler());

  [[nodiscard]] raycast::Cost cost() const override { return Volume::cost(); }

  void store(std::int64_t place, ArrayView<const float> view) override {
    measured_.queue_upload(view, place * pixels_);
  }

  void zero() override {
    volume_.zero();
    squares_.zero();
  }

  void project(const Subset& subset) override {
    const SubsetRays rays{.scene = scene_,
                          .fans = fans_.data() + subset.first,
                          .measured = measured_.data() + subset.first * pixels_,
                          .squares = squares_.data(),
                          .scale = static_cast<float>(subset.scale),
                          .min_length_mm = static_cast<float>(options().min_length_mm()),
                          .lanes = lanes_};
    const Extent threads{scene_.columns * rays.lanes, subset.count * ray_block_.y,
                         ceil_div(scene_.rows, ray_block_.y)};
    correct_.launch(threads, volume_.sampler(), rays, PlainImages(corrections_, {}));
  }

  void back_project(std::span<const backproject::ViewMatrix> views,
                    backproject::Clamp clamp) override {
    back_projector_.add(PlainImages(corrections_, {}), volume_.voxels(), views, clamp);
  }

  void update_texture() override { volume_.update_texture(); }

  double take_sum_of_squares() override {
    double sum = 0;
    take_sum_.launch(kSumBlock, squares_.data(), static_cast<int>(pixels_), sum_.data());
    sum_.download({&sum, 1});
    return sum;
  }

  void download(std::int64_t first_slice, ArrayView<float> out, StageClock& clock) override {
    clock.download([&] { volume_.download(first_slice, out); });
  }

  raycast::Scene<float> scene_;
  std::int64_t pixels_;
  Extent ray_block_;
  int lanes_;
  cuda::Kernel<decltype(&correct_rays<Sampler>)> correct_;
  cuda::Kernel<decltype(&take_sum)> take_sum_;
  backproject::CudaBackProjector<PlainImages, typename Volume::Voxels> back_projector_;
  Volume volume_;
  cuda::Buffer<Fan> fans_;
  cuda::Buffer<float> measured_;
  cuda::Buffer<float> squares_;
  cuda::Buffer<double> sum_;
  cuda::Texture corrections_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::cuda_variants() {
  const std::vector<Knob> knobs = plain_knobs();
  return {
      make_variant<CudaReconstructor<CopiedVolume<raycast::Atlas>>, Design::incremental>(
          {"atlas", "The CUDA 1.1 design: a 2D texture, refreshed slice by slice", knobs,
           kTextureTolerance}),
      make_variant<CudaReconstructor<CopiedVolume<raycast::VolumeTexture>>, Design::incremental>(
          {"plain", "The CUDA 2.0 design: a 3D texture, refreshed in one copy", knobs,
           kTextureTolerance}),
      make_variant<CudaReconstructor<SurfaceVolume>, Design::batched>(
          {"tuned", "The texture updated in place, 8 or 32 threads per ray, one pass per subset",
           tuned_knobs({{"block", "4x32"}, {"run-length", "8"}}), kTextureTolerance}),
  };
}

}  // namespace triptych::sart
