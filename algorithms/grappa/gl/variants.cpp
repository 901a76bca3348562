#include "algorithms/grappa/grappa.hpp"
#include "algorithms/grappa/solve.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/fft/fft.hpp"

namespace triptych::grappa {
namespace {

static_assert(sizeof(Plan) == 56 * sizeof(GLint), "plan.glsl has the same fields, in their order");

gl::ComputeProgram compile(const gl::Device& device, const std::string& name,
                           const Settings& knobs) {
  return {device, "algorithms/grappa/gl/" + name + ".comp", knobs.extent("block")};
}

// The image of filled k-space.
class Imager {
 public:
  Imager(gl::Device& device, const Extent& size, const Settings& knobs)
      : size_(size),
        transpose_(compile(device, "transpose", knobs)),
        combine_(compile(device, "combine", knobs)),
        columns_(device, size.count(), "the coils' images"),
        rows_(device, size.count(), "the coils' images"),
        along_y_(device, {size.y, size.x * size.z}),
        along_x_(device, {size.x, size.y * size.z}) {}

  void run(const gl::Buffer<float>& kspace, const gl::Buffer<float>& image) const {
    kspace.bind(0);
    columns_.bind(1);
    dispatch(transpose_, {size_.y, size_.x, size_.z});
    along_y_.transform(columns_, FftDirection::inverse);
    columns_.bind(0);
    rows_.bind(1);
    dispatch(transpose_, size_);
    along_x_.transform(rows_, FftDirection::inverse);
    rows_.bind(0);
    image.bind(1);
    combine_.set("coils", static_cast<int>(size_.z));
    dispatch(combine_, {size_.x, size_.y});
  }

 private:
  static void dispatch(const gl::ComputeProgram& program, const Extent& target) {
    program.set("width", static_cast<int>(target.x));
    program.set("height", static_cast<int>(target.y));
    program.dispatch(target);
    gl::barrier();
  }

  Extent size_;
  gl::ComputeProgram transpose_;
  gl::ComputeProgram combine_;
  gl::Buffer<Complex> columns_;
  gl::Buffer<Complex> rows_;
  gl::Fft along_y_;
  gl::Fft along_x_;
};

class GlReconstructor final : public Reconstructor {
 public:
  GlReconstructor(gl::Device& device, const Options& options, const Settings& knobs)
      : Reconstructor(options),
        correlate_(compile(device, "correlate", knobs)),
        fill_(compile(device, "fill", knobs)),
        samples_(gl::bindable<float>(device, 2 * options.samples(), "k-space")),
        plan_(device, 1, "the sampling"),
        kept_(device, options.most_lines(), "the sampling"),
        system_(gl::bindable<WidePhasor>(device, options.most_entries(), "GRAPPA's equations")),
        weights_(device, options.sources() * options.most_targets(), "GRAPPA's weights"),
        image_(device, options.size.x * options.size.y, "the image"),
        imager_(device, options.size, knobs) {}

  [[nodiscard]] std::string note() const override { return "the equations are solved on the host"; }

 private:
  void upload(const Data& data, std::span<const Range> kept) override {
    kept_.upload(kept);
    samples_.upload(data.kspace);
    if (!data.calibration.empty()) samples_.upload(data.calibration, std::ssize(data.kspace));
  }

  void calibrate(const Plan& plan) override {
    plan_.upload({&plan, 1});
    system_.zero();
    samples_.bind(0);
    plan_.bind(1);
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
                  options().regularization);
    weights_.upload(weights);
  }

  void apply(const Plan& plan) override {
    plan_.upload({&plan, 1});
    samples_.bind(0);
    plan_.bind(1);
    weights_.bind(2);
    kept_.bind(3);
    fill_.dispatch({plan.points.count(), plan.targets(), plan.gaps.count});
    gl::barrier();
  }

  void make_image() override { imager_.run(samples_, image_); }

  void download(const Data& data) override {
    samples_.download(data.filled);
    image_.download(data.image);
  }

  gl::ComputeProgram correlate_;
  gl::ComputeProgram fill_;
  gl::Buffer<float> samples_;
  gl::Buffer<Plan> plan_;
  gl::Buffer<Range> kept_;
  gl::Buffer<WidePhasor> system_;
  gl::Buffer<Phasor> weights_;
  gl::Buffer<float> image_;
  Imager imager_;
};

}  // namespace

Variants<Reconstructor> Reconstructor::gl_variants() {
  return {
      make_variant({"plain",
                    "An invocation for each entry of the equations, and for each missing sample",
                    {sparing_block_knob("32x8")},
                    kTolerance},
                   construct<GlReconstructor, gl::Device>)};
}

}  // namespace triptych::grappa
