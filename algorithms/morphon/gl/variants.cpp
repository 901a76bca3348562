#include <fmt/core.h>

#include <map>

#include "algorithms/morphon/gpu.hpp"
#include "algorithms/morphon/morphon.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"

namespace triptych::morphon {
namespace {

struct Dispatch {
  const gl::ComputeProgram* program;
  Extent invocations;
};

// Every step's shape is on the device from the start, so that a dispatch sets only its number.
class GlRegistrar final : public Registrar {
 public:
  GlRegistrar(gl::Device& device, const Options& options, Style style, const Settings& knobs)
      : Registrar(options, style),
        device_(device),
        block_(knobs.extent("block")),
        shapes_(device, std::ssize(schedule().steps), "the Morphon's steps") {
    for (const std::int64_t floats : schedule().floats) {
      gl::require_bindable(device, floats * kFloatBytes, "the Morphon's images");
      stores_.emplace_back(device, floats, "the Morphon's images");
    }
    buffer(Store::tables).upload(schedule().tables);
    std::vector<Shape> shapes;
    for (const Step& step : schedule().steps) {
      require_short_loops(step.shape);
      shapes.push_back(step.shape);
      dispatches_.push_back(
          std::visit([&](auto kernel) { return plan(kernel, step.shape); }, kernel_for_gpu(step)));
    }
    shapes_.upload(shapes);
  }

 private:
  gl::Buffer<float>& buffer(Store store) { return stores_[static_cast<std::size_t>(store)]; }

  void require_short_loops(const Shape& shape) const {
    const int iterations = (2 * shape.radius + kRun) * shape.channels * (kRun + 1);
    if (!device_.info().software || iterations <= gl::Device::kIterationsPerInvocation) return;
    throw unsupported(
        fmt::format("software OpenGL cannot blur over {} pixels", 2 * shape.radius + 1));
  }

  template <class Kernel>
  Dispatch plan(Kernel /*kernel*/, const Shape& shape) {
    if constexpr (std::is_base_of_v<kernels::AfterFilter, Kernel>) {
      return {program(Kernel::kName, "after_filter.comp", {kTileColumns, kTileRows}),
              threads_for_runs(shape.grid, dimensions() - 1)};
    } else if constexpr (std::is_base_of_v<kernels::AfterBlur, Kernel>) {
      const std::array channels{Kernel::template kChannels<2>, Kernel::template kChannels<3>};
      return {program(Kernel::kName, "after_blur.comp", block_, channels.at(dimensions() - 2)),
              threads_for_runs(shape.grid, shape.axis)};
    } else {
      return {program(Kernel::kName, "at_each_pixel.comp", block_), shape.grid.extent()};
    }
  }

  const gl::ComputeProgram* program(const std::string& kernel, const std::string& shader,
                                    const Extent& block, int channels = 1) {
    const gl::Defines defines{"KERNEL " + kernel, fmt::format("DIMENSIONS {}", dimensions()),
                              fmt::format("CHANNELS {}", channels),
                              fmt::format("REACH {}", reach_of(method())),
                              fmt::format("COMPACT {:d}", method() == Method::compact)};
    return &programs_
                .try_emplace(kernel, device_, "algorithms/morphon/gl/" + shader, block, defines)
                .first->second;
  }

  void upload(Store store, std::span<const float> values) override { buffer(store).upload(values); }
  void download(Store store, std::span<float> values) override { buffer(store).download(values); }

  void run_all(StageClock& clock) override {
    GLuint binding = 2;
    for (const Store store :
         {Store::moving, Store::responses, Store::tensor, Store::field, Store::tables}) {
      buffer(store).bind(binding++);
    }
    shapes_.bind(binding);
    Registrar::run_all(clock);
  }

  void run(std::size_t step) override {
    buffer(schedule().steps[step].source).bind(0);
    buffer(schedule().steps[step].target).bind(1);
    const auto& [program, invocations] = dispatches_[step];
    program->set("step_index", static_cast<int>(step));
    program->dispatch(invocations);
    gl::barrier();
  }

  gl::Device& device_;
  Extent block_;
  gl::Buffer<Shape> shapes_;
  std::vector<gl::Buffer<float>> stores_;
  std::map<std::string, gl::ComputeProgram> programs_;  // by kernel
  std::vector<Dispatch> dispatches_;
};

}  // namespace

Variants<Registrar> Registrar::gl_variants() {
  return {make_variant({"plain",
                        "The slides' kernels, as compute shaders",
                        {sparing_block_knob("16x16")},
                        kTolerance},
                       construct<GlRegistrar, gl::Device, Style::apart>),
          make_variant({"tuned",
                        "Folded filters in tiles, and fused stages",
                        {sparing_block_knob("32x4")},
                        kTolerance},
                       construct<GlRegistrar, gl::Device, Style::fused>)};
}

}  // namespace triptych::morphon
