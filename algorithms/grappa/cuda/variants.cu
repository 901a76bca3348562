#include <map>
#include <utility>

#include "algorithms/common/compile_time_knob.hpp"
#include "algorithms/grappa/cuda/plain.cuh"
#include "algorithms/grappa/cuda/products.cuh"
#include "algorithms/grappa/cuda/substitution.cuh"
#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/imager.hpp"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/libraries/blas.hpp"
#include "backends/cuda/libraries/cholesky.hpp"
#include "backends/cuda/libraries/fft.hpp"

namespace triptych::grappa {
namespace {

using SliceKernel = cuda::Kernel<void (*)(Slice)>;

constexpr Extent kTileBlock{kSide, kSide};

class PlainSums {
 public:
  PlainSums(cuda::Device& device, const Options& options, const Settings& knobs)
      : fill_(device, fill_each, knobs.extent("block")),
        correlate_(device,
                   options.balance == Balance::none ? correlate_each<false> : correlate_each<true>,
                   knobs.extent("block"), stages::kCalibrate),
        narrow_(device, narrow_weights, kTileBlock, stages::kCalibrate) {}

  void correlate(const Slice& slice) const {
    correlate_.launch({slice.plan.sources(), slice.plan.columns()}, slice);
  }

  void solve(const Slice& slice, const cuda::Cholesky& solver) const {
    solver.solve(reinterpret_cast<double2*>(slice.system), slice.plan.targets());
    narrow_.launch({slice.plan.sources(), slice.plan.targets()}, slice);
  }
  void fill(const Slice& slice) const {
    fill_.launch({slice.plan.points.count(), slice.plan.targets(), slice.plan.gaps.count}, slice);
  }

 private:
  SliceKernel fill_;
  SliceKernel correlate_;
  SliceKernel narrow_;
};

constexpr CompileTimeKnob<3, 1, 2, 6> kThreadTargets{
    "thread-targets", "The targets that a thread fills", stages::kApply};

class TiledSums {
 public:
  TiledSums(cuda::Device& device, const Options& options, const Settings& knobs)
      : thread_targets_(knobs.integer(kThreadTargets.name)),
        max_fits_(static_cast<int>(std::min<std::int64_t>(options.max_fits(), kMaxFitsAtOnce))),
        fill_(device,
              kThreadTargets.select(
                  knobs, [](auto targets) { return &fill_in_tiles<decltype(targets)::value>; }),
              kTileBlock, stages::kApply),
        gather_(device, gather_fits, {64, 4}, stages::kCalibrate),
        mirror_(device, mirror_factor, kTileBlock, stages::kCalibrate),
        find_weights_(device, find_weights, {kSubstitutionThreads}, stages::kCalibrate),
        blas_(device),
        fits_(device, max_fits_ * (options.sources() + options.max_targets()), "GRAPPA's fits") {}

  void correlate(const Slice& slice) const {
    using Into = cuda::Blas::Into;
    const Plan& plan = slice.plan;
    for (int first = 0; first < plan.fits(); first += max_fits_) {
      const Range fits{first, std::min(first + max_fits_, plan.fits())};
      gather_.launch({fits.count(), plan.columns()}, slice, fits, fits_.data());
      blas_.correlate_columns({plan.sources(), plan.columns(), fits.count()}, fits_.as<double2>(),
                              reinterpret_cast<double2*>(slice.system),
                              first == 0 ? Into::replace : Into::add);
    }
  }

  void solve(const Slice& slice, const cuda::Cholesky& solver) const {
    solver.factor(reinterpret_cast<double2*>(slice.system));
    mirror_.launch({slice.plan.sources(), slice.plan.sources()}, slice);
    find_weights_.launch({slice.plan.targets() * kSubstitutionThreads}, slice);
  }

  void fill(const Slice& slice) const {
    const Plan& plan = slice.plan;
    fill_.launch({ceil_div(plan.points.count(), kFilledPoints),
                  ceil_div(plan.targets(), thread_targets_), plan.gaps.count},
                 slice);
  }

 private:
  static constexpr int kMaxFitsAtOnce = 4096;

  std::int64_t thread_targets_;
  int max_fits_;
  SliceKernel fill_;
  cuda::Kernel<decltype(&gather_fits)> gather_;
  SliceKernel mirror_;
  SliceKernel find_weights_;
  cuda::Blas blas_;
  cuda::Buffer<WidePhasor> fits_;
};

class ImageKernels {
 public:
  using Device = cuda::Device;
  using ComplexBuffer = cuda::Buffer<float2>;
  using Fft = cuda::Fft;

  ImageKernels(Device& device, const Extent& block)
      : transpose_(device, transpose_each, block),
        combine_(device, combine_each, block, stages::kImage) {}

  template <class Buffer>
  void transpose(const Buffer& source, const ComplexBuffer& target, const Extent& size) const {
    transpose_.launch(size, source.template as<Phasor>(), target.as<Phasor>(), sides_of(size));
  }
  void combine(const ComplexBuffer& coils, const cuda::Buffer<float>& image,
               const Extent& size) const {
    combine_.launch({size.x, size.y}, coils.as<Phasor>(), image.data(), sides_of(size));
  }

 private:
  cuda::Kernel<decltype(&transpose_each)> transpose_;
  cuda::Kernel<decltype(&combine_each)> combine_;
};

template <class Sums>
class CudaReconstructor final : public Reconstructor {
 public:
  using DeviceType = cuda::Device;

  CudaReconstructor(cuda::Device& device, const Options& options, const Settings& knobs)
      : Reconstructor(options),
        device_(device),
        sums_(device, options, knobs),
        imager_(device, options.size, knobs.extent("block")),
        balance_(device, balance_each, kTileBlock, stages::kCalibrate),
        regularize_(device, regularize, kTileBlock, stages::kCalibrate),
        samples_(device, 2 * options.samples(), "k-space"),
        kept_(device, options.max_lines(), "the sampling"),
        system_(device, options.max_entries(), "GRAPPA's equations"),
        weights_(device, options.sources() * options.max_targets(), "GRAPPA's weights"),
        fit_factors_(device, options.max_fit_factors(), "GRAPPA's equations"),
        image_(device, options.size.x * options.size.y, "the image") {
    solver_for(static_cast<int>(options.sources()))
        .load_kernels(system_.as<double2>(), static_cast<int>(options.max_targets()));
  }

 private:
  [[nodiscard]] Slice slice_for(const Plan& plan) const {
    return {plan,           samples_.as<Phasor>(), kept_.data(),
            system_.data(), weights_.data(),       fit_factors_.data()};
  }

  cuda::Cholesky& solver_for(int sources) {
    return solvers_.try_emplace(sources, device_, sources).first->second;
  }

  void upload(const Data& data, std::span<const Range> kept) override {
    kept_.upload(kept);
    samples_.queue_upload(data.kspace);
    if (!data.calibration.empty()) samples_.queue_upload(data.calibration, std::ssize(data.kspace));
  }

  void calibrate(const Plan& plan) override {
    const Slice slice = slice_for(plan);
    if (plan.balance != Balance::none)
      balance_.launch({plan.fit_points(), plan.fit_lines()}, slice);
    sums_.correlate(slice);
    regularize_.launch(kTileBlock, slice, options().regularization);
    // A solver keeps the status of its last system only.
    if (unchecked_ != nullptr) unchecked_->require_solved();
    unchecked_ = &solver_for(plan.sources());
    sums_.solve(slice, *unchecked_);
  }

  void apply(const Plan& plan) override { sums_.fill(slice_for(plan)); }
  void make_image() override { imager_.run(samples_, image_); }

  void download(const Data& data) override {
    if (unchecked_ != nullptr) std::exchange(unchecked_, nullptr)->require_solved();
    samples_.download(data.filled);
    image_.download(data.image);
  }

  cuda::Device& device_;
  Sums sums_;
  Imager<ImageKernels> imager_;
  SliceKernel balance_;
  cuda::Kernel<decltype(&regularize)> regularize_;
  std::map<int, cuda::Cholesky> solvers_;  // by their unknowns
  const cuda::Cholesky* unchecked_ = nullptr;
  cuda::Buffer<float> samples_;
  cuda::Buffer<Range> kept_;
  cuda::Buffer<WidePhasor> system_;
  cuda::Buffer<Phasor> weights_;
  cuda::Buffer<double> fit_factors_;
  cuda::Buffer<float> image_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::cuda_variants() {
  return {make_variant<CudaReconstructor<PlainSums>>(
              {"plain",
               "A thread for each entry of the equations, and for each missing sample",
               {block_knob("32x8")},
               kTolerance}),
          make_variant<CudaReconstructor<TiledSums>>(
              {"tuned",
               "Both as matrix products, and the weights from one kernel",
               {block_knob("8x16"), kThreadTargets.knob()},
               kTolerance})};
}

}  // namespace triptych::grappa
