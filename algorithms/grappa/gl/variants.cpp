#include "algorithms/grappa/gl/solver/tiled_solver.hpp"
#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/imager.hpp"
#include "algorithms/grappa/solve.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/fft/fft.hpp"

namespace triptych::grappa {
namespace {

static_assert(offsetof(Plan, source_lines) == 25 * sizeof(GLint),
              "plan.glsl has the same fields, in their order");

gl::ComputeProgram compile(const gl::Device& device, const std::string& name, const Extent& block) {
  return {device, "algorithms/grappa/gl/" + name + ".comp", block};
}

class ImageKernels {
 public:
  using Device = gl::Device;
  using ComplexBuffer = gl::Buffer<Complex>;
  using Fft = gl::Fft;

  ImageKernels(const Device& device, const Extent& block)
      : transpose_(compile(device, "transpose", block)),
        combine_(compile(device, "combine", block)) {}

  template <class Buffer>
  void transpose(const Buffer& source, const ComplexBuffer& target, const Extent& size) const {
    source.bind(0);
    target.bind(1);
    dispatch(transpose_, size);
  }

  void combine(const ComplexBuffer& coils, const gl::Buffer<float>& image,
               const Extent& size) const {
    coils.bind(0);
    image.bind(1);
    combine_.set("coils", static_cast<int>(size.z));
    dispatch(combine_, {size.x, size.y});
  }

 private:
  static void dispatch(const gl::ComputeProgram& program, const Extent& target) {
    program.set("width", static_cast<int>(target.x));
    program.set("height", static_cast<int>(target.y));
    program.dispatch(target);
    gl::barrier();
  }

  gl::ComputeProgram transpose_;
  gl::ComputeProgram combine_;
};

// An invocation for each entry of the equations, and for each missing sample.
class PlainShaders {
 public:
  static constexpr const char* kNote = "the equations are solved on the host";

  PlainShaders(gl::Device& device, const Options& options, const Extent& block)
      : regularization_(options.regularization),
        correlate_(compile(device, "correlate", block)),
        fill_(compile(device, "fill", block)),
        system_(gl::bindable<WidePhasor>(device, options.max_entries(), "GRAPPA's equations")) {}

  void solve(const Plan& plan, gl::Buffer<Phasor>& target) {
    system_.zero();
    system_.bind(2);
    for (int line = 0; line < plan.fit_lines(); ++line) {
      correlate_.set("fit_line", line);
      correlate_.dispatch({plan.sources(), plan.columns()});
      gl::barrier();
    }

    std::vector<WidePhasor> system(plan.sources() * plan.columns());
    std::vector<Phasor> weights(plan.sources() * plan.targets());
    system_.download(system);
    solve_on_host({.plan = plan, .system = system.data(), .weights = weights.data()},
                  regularization_);
    target.upload(weights);
  }

  void require_solved() {}

  void fill(const Plan& plan) const {
    fill_.dispatch({plan.points.count(), plan.targets(), plan.gaps.count});
  }

 private:
  double regularization_;
  gl::ComputeProgram correlate_;
  gl::ComputeProgram fill_;
  gl::Buffer<WidePhasor> system_;
};

class TiledShaders : public TiledSolver {
 public:
  static constexpr const char* kNote = "";

  TiledShaders(gl::Device& device, const Options& options, const Extent& /*block*/)
      : TiledSolver(device, options),
        fill_(device, "algorithms/grappa/gl/fill_tiles.comp", {16, 8}, {"DEPTH 8"}) {}

  void fill(const Plan& plan) const {
    constexpr int kPatch = 4;  // as in tile_product.glsl
    fill_.dispatch(
        {ceil_div(plan.points.count(), kPatch), ceil_div(plan.targets(), kPatch), plan.gaps.count});
  }

 private:
  gl::ComputeProgram fill_;
};

template <class Shaders>
class GlReconstructor final : public Reconstructor {
 public:
  using DeviceType = gl::Device;

  GlReconstructor(gl::Device& device, const Options& options, const Settings& knobs)
      : Reconstructor(options),
        balance_(compile(device, "balance", knobs.extent("block"))),
        shaders_(device, options, knobs.extent("block")),
        samples_(gl::bindable<float>(device, 2 * options.samples(), "k-space")),
        plan_(device, 1, "the sampling"),
        kept_(device, options.max_lines(), "the sampling"),
        weights_(device, options.sources() * options.max_targets(), "GRAPPA's weights"),
        fit_factors_(device, options.max_fit_factors(), "GRAPPA's equations"),
        image_(device, options.size.x * options.size.y, "the image"),
        imager_(device, options.size, knobs.extent("block")) {}

  [[nodiscard]] std::string note() const override { return Shaders::kNote; }

 private:
  void upload(const Data& data, std::span<const Range> kept) override {
    kept_.upload(kept);
    samples_.upload(data.kspace);
    if (!data.calibration.empty()) samples_.upload(data.calibration, std::ssize(data.kspace));
  }

  void balance_fits(const Plan& plan) const {
    balance_.set("fit_lines", plan.fit_lines());
    balance_.dispatch({plan.fit_points(), plan.fit_lines()});
    gl::barrier();
  }

  void calibrate(const Plan& plan) override {
    plan_.upload({&plan, 1});
    samples_.bind(0);
    plan_.bind(1);
    fit_factors_.bind(3);
    if (plan.balance != Balance::none) balance_fits(plan);
    shaders_.solve(plan, weights_);
  }

  void apply(const Plan& plan) override {
    plan_.upload({&plan, 1});
    samples_.bind(0);
    plan_.bind(1);
    weights_.bind(2);
    kept_.bind(3);
    shaders_.fill(plan);
    gl::barrier();
  }

  void make_image() override { imager_.run(samples_, image_); }

  void download(const Data& data) override {
    shaders_.require_solved();
    samples_.download(data.filled);
    image_.download(data.image);
  }

  gl::ComputeProgram balance_;
  Shaders shaders_;
  gl::Buffer<float> samples_;
  gl::Buffer<Plan> plan_;
  gl::Buffer<Range> kept_;
  gl::Buffer<Phasor> weights_;
  gl::Buffer<double> fit_factors_;
  gl::Buffer<float> image_;
  Imager<ImageKernels> imager_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::gl_variants() {
  return {make_variant<GlReconstructor<PlainShaders>>(
              {"plain",
               "An invocation for each entry of the equations, and for each missing sample",
               {sparing_block_knob("32x8")},
               kTolerance}),
          make_variant<GlReconstructor<TiledShaders>>(
              {"tuned",
               "Both as matrix products in shared memory, and the equations solved on the device",
               {sparing_block_knob("8x16")},
               kTolerance})};
}

}  // namespace triptych::grappa
