#include <fmt/core.h>

#include "algorithms/motion/gpu.hpp"
#include "algorithms/motion/motion.hpp"
#include "backends/gl/program.hpp"

namespace triptych::motion {
namespace {

// What compute and fragment shaders share: each image is a texture, and each kernel a program.
template <class Program>
class GlFilter : public Filter {
 public:
  using DeviceType = gl::Device;

 protected:
  GlFilter(gl::Device& device, const Options& options, Style style) : Filter(options, style) {
    for (const auto& [slot, size] : schedule().images) {
      images_.try_emplace(slot, device, gl::Texture::Shape::layers, size, 1,
                          "the motion filter's pyramid");
    }
  }

  void compile_all(const std::function<Program(const kernels::Any&, gl::Defines)>& compile) {
    for (const Step& step : schedule().steps()) {
      if (programs_.contains(step.kernel.index())) continue;
      const std::string name = std::visit([](auto kernel) { return kernel.kName; }, step.kernel);
      gl::Defines defines{"KERNEL " + name};
      if (options().is_integer()) defines.emplace_back("INTEGER_SUMS");
      programs_.emplace(step.kernel.index(), compile(step.kernel, defines));
    }
  }

 private:
  virtual void start(const Program& program, const Step& step, const gl::Texture& target) = 0;

  void upload(const Slot& slot, ArrayView<const float> values) final {
    images_.at(slot).upload(values);
  }
  void download(const Slot& slot, ArrayView<float> values) final {
    images_.at(slot).download(values);
  }

  void run(const Step& step) final {
    for (GLuint unit = 0; unit < step.sources.size(); ++unit)
      images_.at(step.sources[unit]).bind_sampler(unit);
    const Program& program = programs_.at(step.kernel.index());
    program.set("per_noise", per_noise(step));
    start(program, step, images_.at(step.target));
  }

  std::map<Slot, gl::Texture> images_;
  std::map<std::size_t, Program> programs_;  // by index in kernels::Any
};

class FragmentFilter final : public GlFilter<gl::FragmentProgram> {
 public:
  FragmentFilter(gl::Device& device, const Options& options, const Settings& /*knobs*/)
      : GlFilter(device, options, Style::unfused) {
    compile_all([](const kernels::Any& /*kernel*/, const gl::Defines& defines) {
      return gl::FragmentProgram("algorithms/motion/gl/at_each_pixel.frag", defines);
    });
  }

 private:
  void start(const gl::FragmentProgram& program, const Step& /*step*/,
             const gl::Texture& target) override {
    program.draw(target, 0, 0, static_cast<int>(target.extent().y));
  }
};

class ComputeFilter final : public GlFilter<gl::ComputeProgram> {
 public:
  ComputeFilter(gl::Device& device, const Options& options, const Settings& knobs, Style style)
      : GlFilter(device, options, style), block_(knobs.extent("block")) {
    if (is_fused() && device.info().software && block_.count() < 8) {
      throw unsupported("software OpenGL cannot work through a tile with fewer than 8 invocations");
    }
    compile_all([&](const kernels::Any& kernel, gl::Defines defines) {
      defines.push_back(fmt::format("TILE_WIDTH {}", kGpuTile.x));
      defines.push_back(fmt::format("TILE_HEIGHT {}", kGpuTile.y));
      if (std::holds_alternative<kernels::Update>(kernel)) defines.emplace_back("UPDATE");
      const std::string shader =
          works_in_tiles(kernel) ? "in_each_tile.comp" : "at_each_pixel.comp";
      return gl::ComputeProgram(device, "algorithms/motion/gl/" + shader, block_, defines);
    });
  }

 private:
  void start(const gl::ComputeProgram& program, const Step& step,
             const gl::Texture& target) override {
    target.bind_image(0);
    program.dispatch(threads_for(step.kernel, target.extent(), block_),
                     gl::Submit::with_later_work);
    gl::barrier();
  }

  Extent block_;
};

}  // namespace

Variants<Filter> Filter::gl_variants() {
  return {
      make_variant<FragmentFilter>({"fragment", "A fragment shader for each step", {}, kTolerance}),
      make_variant<ComputeFilter, Style::unfused>(
          {"plain", "A compute shader for each step", {sparing_block_knob("16x16")}, kTolerance}),
      make_variant<ComputeFilter, Style::fused>(
          {"tuned", "Steps fused in tiles", {sparing_block_knob("32x8")}, kTolerance})};
}

}  // namespace triptych::motion
