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
  using DeviceType = gl::Device;

  GlRegistrar(gl::Device& device, const Options& options, const Settings& knobs, Style style)
      : Registrar(options, style),
        device_(device),
        block_(knobs.extent("block")),
        shapes_(device, std::ssize(schedule().steps), "the Morphon's steps") {
    for (const std::int64_t floats : schedule().floats) {
      gl::require_bindable(device, floats * kFloatBytes, "the Morphon's images");
      // A driver may put off finding the memory until its first use.
      stores_.emplace_back(device, floats, "the Morphon's images").zero();
    }
    if (style != Style::unfused) require_room_for_taps();
    buffer(Store::tables).upload(schedule().tables);
    std::vector<Shape> shapes;
    for (const Step& step : schedule().steps) {
      require_short_loops(step.shape);
      shapes.push_back(step.shape);
      dispatches_.push_back(
          std::visit([&](auto kernel) { return plan(kernel, step.shape); }, kernel_for_gpu(step)));
    }
    shapes_.upload(shapes);
    device.staging();  // Set up now, so that the first upload does not pay for it.
  }

 private:
  gl::Buffer<float>& buffer(Store store) { return stores_[static_cast<std::size_t>(store)]; }

  void require_room_for_taps() const {
    const int taps = tap_count(method(), dimensions()) / 2 + reach_of(method()) + 1;
    const int filters = filter_count(dimensions());
    if (2 * kFloatBytes * taps * filters <= device_.limits().uniform_bytes) return;
    throw unsupported("these filters exceed this OpenGL driver's uniform blocks; plain takes them");
  }

  void require_short_loops(const Shape& shape) const {
    const int iterations = (2 * shape.radius + kRun) * shape.channels * (kRun + 1);
    if (!device_.info().software || iterations <= gl::Device::kIterationsPerInvocation) return;
    throw unsupported(
        fmt::format("software OpenGL cannot blur over {} pixels", 2 * shape.radius + 1));
  }

  template <class Kernel>
  Dispatch plan(Kernel /*kernel*/, const Shape& shape) {
    const std::string kernel = std::string("KERNEL ") + Kernel::kName;
    if constexpr (std::is_base_of_v<kernels::AfterFilter, Kernel>) {
      return {program("after_filter.comp", {kTileColumns, kTileRows}, {kernel}),
              threads_for_filter(shape.grid, dimensions())};
    } else if constexpr (std::is_base_of_v<kernels::AfterBlur, Kernel>) {
      const std::array channels{Kernel::template kChannels<2>, Kernel::template kChannels<3>};
      return plan_blur({kernel, fmt::format("CHANNELS {}", channels.at(dimensions() - 2))}, shape);
    } else {
      return {program("at_each_pixel.comp", block_, {kernel}), shape.grid.extent()};
    }
  }

  Dispatch plan_blur(gl::Defines defines, const Shape& shape) {
    if (shape.in_plane == 0) {
      return {program("after_blur.comp", block_, defines),
              threads_for_runs(shape.grid, shape.axis)};
    }
    defines.push_back(fmt::format("RADIUS {}", shape.radius));
    return {program("after_plane_blur.comp", {kPlaneColumns, kPlaneRows}, defines),
            shape.grid.extent()};
  }

  const gl::ComputeProgram* program(const std::string& shader, const Extent& block,
                                    gl::Defines defines) {
    defines.push_back(fmt::format("DIMENSIONS {}", dimensions()));
    defines.push_back(fmt::format("REACH {}", reach_of(method())));
    defines.push_back(fmt::format("COMPACT {:d}", method() == Method::compact));
    const std::string path = "algorithms/morphon/gl/" + shader;
    return &programs_.try_emplace(defines, device_, path, block, defines).first->second;
  }

  void upload(Store store, ArrayView<const float> values) override {
    device_.staging().queue_upload(Strips::of(values), buffer(store).name());
  }
  void download(Store store, ArrayView<float> values) override {
    device_.staging().download(buffer(store).name(), values);
  }

  void run_all(StageClock& clock) override {
    GLuint binding = 2;
    for (const Store store :
         {Store::moving, Store::responses, Store::tensor, Store::field, Store::tables}) {
      buffer(store).bind(binding++);
    }
    shapes_.bind(binding);
    buffer(Store::tables).bind_as_uniforms(0);
    Registrar::run_all(clock);
  }

  void run(std::size_t step) override {
    buffer(schedule().steps[step].source).bind(0);
    buffer(schedule().steps[step].target).bind(1);
    const auto& [program, invocations] = dispatches_[step];
    program->set("step_index", static_cast<int>(step));
    program->dispatch(invocations, submit_after(schedule().steps[step].shape.grid.count()));
    gl::barrier();
  }

  gl::Submit submit_after(std::int64_t pixels) {
    constexpr std::int64_t kMaxUnsubmitted = 1 << 24;
    unsubmitted_pixels_ += pixels;
    if (unsubmitted_pixels_ < kMaxUnsubmitted) return gl::Submit::with_later_work;
    unsubmitted_pixels_ = 0;
    return gl::Submit::at_once;
  }

  gl::Device& device_;
  Extent block_;
  gl::Buffer<Shape> shapes_;
  std::vector<gl::Buffer<float>> stores_;
  std::map<gl::Defines, gl::ComputeProgram> programs_;
  std::vector<Dispatch> dispatches_;
  std::int64_t unsubmitted_pixels_ = 0;
};

}  // namespace

Variants<Registrar> Registrar::gl_variants() {
  return {make_variant<GlRegistrar, Style::unfused>({"plain",
                                                     "The slides' kernels, as compute shaders",
                                                     {sparing_block_knob("16x16")},
                                                     kTolerance}),
          make_variant<GlRegistrar, Style::fused_in_planes>(
              {"tuned",
               "Folded filters in tiles, and fused stages",
               {sparing_block_knob("32x4")},
               kTolerance})};
}

}  // namespace triptych::morphon
