// An algorithm of one's own, on cpu and gl, with the whole command line around it.
#include "algorithms/element_check.hpp"
#include "algorithms/engine.hpp"
#include "algorithms/random.hpp"
#include "backends/cpu/device.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "harness/program.hpp"

namespace {

using namespace triptych;

class Negator : public BasicEngine {
 public:
  using Engine = Negator;
  using Options = std::int64_t;  // the count of values
  static Variants<Negator> cpu_variants();
  static Variants<Negator> cuda_variants() { return {}; }
  static Variants<Negator> gl_variants();

  virtual void negate(std::span<const float> in, std::span<float> out, StageClock& clock) = 0;
};

class CpuNegator final : public EngineOn<Negator, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void negate(std::span<const float> in, std::span<float> out, StageClock& clock) override {
    clock.compute([&] { std::ranges::transform(in, out.begin(), std::negate()); });
  }
};

class GlNegator final : public EngineOn<Negator, gl::Device> {
 public:
  using EngineOn::EngineOn;

  void negate(std::span<const float> in, std::span<float> out, StageClock& clock) override {
    clock.upload([&] { values_.upload(in); });
    clock.compute([&] {
      values_.bind(0);
      program_.dispatch({options()});
      gl::barrier();
    });
    clock.download([&] { values_.download(out); });
  }

 private:
  gl::Buffer<float> values_{device(), options(), "the values"};
  gl::ComputeProgram program_{device(), "negate.comp", knobs().extent("block")};
};

Variants<Negator> Negator::cpu_variants() {
  return {make_variant<CpuNegator>({"plain", "One loop", {}, 0})};
}

Variants<Negator> Negator::gl_variants() {
  return {make_variant<GlNegator>({"plain", "A value each", {block_knob("64x1")}, 0})};
}

std::vector<Parameter> parameters() {
  return {image_size_parameter("100"), image_parameter("image"), seed_parameter()};
}

class Negation final : public EngineProblem<Negator> {
 public:
  Negation(const Settings& given, const Inputs& files)
      : EngineProblem(defaults_of(parameters()).with(sized_by({"image"}, "size", given, files))) {}

  [[nodiscard]] Layout output_layout(const std::string& /*name*/) const override { return image_; }
  [[nodiscard]] Layout output_batch(const std::string& /*name*/,
                                    const Device& /*device*/) const override {
    return image_;
  }
  [[nodiscard]] double work() const override { return static_cast<double>(image_.count()) / 1e6; }
  [[nodiscard]] std::int64_t options(const Device& /*device*/) const override {
    return image_.count();
  }
  [[nodiscard]] Demands demands(const Negator& /*negator*/) const override { return {}; }

  [[nodiscard]] Array synthesize(const std::string& /*name*/) const override {
    return random_array(image_, settings().integer("seed"));
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const auto reference = [in = inputs.values("image")](std::int64_t i) { return 0.0 - in[i]; };
    return std::make_unique<ElementCheck>(size_, settings().integer("seed"), reference);
  }

  void solve(Negator& negator, const Inputs& in, Outputs& out, StageClock& clock) const override {
    out.at("result")->fill([&](std::int64_t /*first*/, std::span<float> result) {
      negator.negate(in.values("image"), result, clock);
    });
  }

 private:
  Extent size_ = settings().extent("size");
  Layout image_{.shape = {size_.y, size_.x}};
};

}  // namespace

int main(int argc, char** argv) {
  const Algorithm negate{.name = "negate",
                         .summary = "Changes the sign of an image",
                         .parameters = parameters(),
                         .inputs = {{.name = "image", .synthesized_from = {"size", "seed"}}},
                         .outputs = {"result"},
                         .work_unit = "Mpixels",
                         .variants = job_variants<Negator>(),
                         .examples = {{{"size", "33x7"}}},
                         .pose = pose_as<Negation>};
  return run_program({negate}, {argv, argv + argc});
}
