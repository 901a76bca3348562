// Holograms under CUDA. The variants differ in how they propagate light between the traps and the
// pixels.
#include <compare>
#include <map>
#include <optional>

#include "algorithms/hologram/cuda/direct.cuh"
#include "algorithms/hologram/cuda/patches.cuh"
#include "algorithms/hologram/cuda/products.cuh"
#include "backends/cuda/gl_link.hpp"

namespace triptych::hologram {
namespace {

// Up to this many traps, matrix products cost more in launches and in passes over the pixels than
// they save.
constexpr std::int64_t kFewTraps = 16;

// An image on the device, if there is one.
class OptionalImage {
 public:
  OptionalImage(cuda::Device& device, const Array* image, const std::string& what) {
    if (image == nullptr) return;
    buffer_.emplace(device, image->layout().count(), what).upload(image->values());
  }

  [[nodiscard]] const float* data() const { return buffer_ ? buffer_->data() : nullptr; }

 private:
  std::optional<cuda::Buffer<float>> buffer_;
};

// Identifies a recorded CUDA graph.
struct Step {
  enum class Kind : std::uint8_t { first, iteration, last };

  Kind kind;
  bool damped = false;
  bool keeps_phases = false;

  auto operator<=>(const Step&) const = default;
};

template <class Design>
class CudaSolver final : public Solver {
 public:
  using DeviceType = cuda::Device;

  CudaSolver(cuda::Device& device, const Options& options, const Settings& knobs)
      : Solver(options),
        device_(device),
        design_(device, options, knobs.extent("block")),
        reweigh_(device, reweigh_traps, kReweighBlock, kIterateStage),
        waves_(device, options.most_traps, "the traps"),
        drives_(device, options.most_traps, "the traps"),
        fields_(device, options.most_traps, "the traps"),
        beam_(device, options.optics.beam.get(), "the beam"),
        correction_(device, options.optics.correction.get(), "the correction"),
        phases_(device, options.optics.slm.count(), "the hologram") {}

  [[nodiscard]] std::string note() const override {
    return Design::kOnTensorCores ? "tensor cores" : "";
  }

  // No ceiling is measured for tensor cores.
  [[nodiscard]] Amounts demands(std::int64_t traps) const override {
    return Design::kOnTensorCores ? Amounts() : Solver::demands(traps);
  }

 private:
  static constexpr Extent kReweighBlock{256};

  [[nodiscard]] KernelArgs args(Pass pass = Pass::inner) const {
    return {.raster = raster(),
            .count = count(),
            .is_last = pass == Pass::last,
            .waves = waves_.data(),
            .drives = drives_.data(),
            .fields = fields_.data(),
            .beam = beam_.data(),
            .correction = correction_.data(),
            .phases = phases_.data()};
  }

  // The driver has taken these small tables from unpinned memory by the time that it returns.
  void upload(std::span<const Wave> waves, std::span<const Phasor> drives) override {
    waves_.queue_upload(waves);
    drives_.queue_upload(std::vector(drives.begin(), drives.end()));
  }

  // The host would take longer to launch a step's kernels one by one than the GPU takes to run
  // them.
  void launch(const Step& step, const std::function<void()>& kernels) {
    if constexpr (Design::kInGraphs) {
      if (std::exchange(count_in_graphs_, count()) != count()) graphs_.clear();
      if (!graphs_.contains(step)) device_.set_up_late([&] { graphs_.emplace(step, kernels); });
      graphs_.at(step).launch();
    } else {
      kernels();
    }
  }

  void prepare() override {
    if constexpr (Design::kPrepares) launch({Step::Kind::first}, [&] { design_.prepare(args()); });
  }

  void iterate(Reweighing reweighing) override {
    launch({Step::Kind::iteration, reweighing.damped, reweighing.keeps_phases},
           [&] { Solver::iterate(reweighing); });
  }

  void back_propagate(Pass pass) override {
    const auto kernels = [&] { design_.back_propagate(args(pass)); };
    pass == Pass::last ? launch({Step::Kind::last}, kernels) : kernels();
  }

  void propagate() override { shares_ = design_.propagate(args()); }
  void reweigh(Reweighing reweighing) override { reweigh_.launch({}, args(), shares_, reweighing); }

  void download_drives(std::span<Phasor> drives) override { drives_.download(drives); }
  void download_phases(ArrayView<float> phases) override { phases_.download(phases); }

  bool copy_on_device(gl::Texture& screen) override {
    if (!link_ || !link_->leads_to(screen)) link_.emplace(screen);
    if (link_->works()) link_->write(phases_);
    return link_->works();
  }

  cuda::Device& device_;
  Design design_;
  cuda::Kernel<decltype(&reweigh_traps)> reweigh_;
  cuda::Buffer<Wave> waves_;
  cuda::Buffer<Phasor> drives_;
  cuda::Buffer<Phasor> fields_;
  StoredTerms shares_{};  // partial sums of the fields, from propagate()
  OptionalImage beam_;
  OptionalImage correction_;
  cuda::Buffer<float> phases_;
  std::optional<cuda::GlLink> link_;
  std::map<Step, cuda::Graph> graphs_;
  int count_in_graphs_ = 0;
};

std::unique_ptr<Solver> make_tuned(cuda::Device& device, const Options& options,
                                   const Settings& knobs) {
  if (options.most_traps <= kFewTraps)
    return construct<CudaSolver<Patches>>(device, options, knobs);
  return construct<CudaSolver<Products<cuda::Precision::split>>>(device, options, knobs);
}

VariantInfo info(const std::string& name, const std::string& summary, const std::string& block,
                 double tolerance = kTolerance) {
  return {name, summary, {block_knob(block)}, tolerance};
}

}  // namespace

Variants<Solver> Solver::cuda_variants() {
  return {
      make_variant<CudaSolver<Direct<Tiling::squares, TrapSource::global>>>(info(
          "no-shared", "Breaks rules B and C: traps in global memory, square blocks", "16x16")),
      make_variant<CudaSolver<Direct<Tiling::squares, TrapSource::shared>>>(
          info("square-blocks", "Breaks rule C: a block takes a square of pixels", "16x16")),
      make_variant<CudaSolver<Direct<Tiling::lines, TrapSource::shared>>>(
          info("partial-warps", "Breaks rule A: blocks of 100 threads", "100x1")),
      make_variant<CudaSolver<Direct<Tiling::lines, TrapSource::shared>>>(
          info("plain", "A thread for each pixel, and a tree of partial sums", "256x1")),
      make_variant<CudaSolver<Direct<Tiling::lines, TrapSource::shared, CachedDeltas>>>(
          info("cached", "The same, with every Δ stored and not computed again", "256x1")),
      make_variant(
          info("tuned", "Products of each axis's phasors; for many traps, in pairs of float16",
               "32x4"),
          make_tuned),
      make_variant<CudaSolver<Products<cuda::Precision::half>>>(info(
          "half", "Products of each axis's phasors, in single float16", "32x4", kHalfTolerance)),
  };
}

}  // namespace triptych::hologram
