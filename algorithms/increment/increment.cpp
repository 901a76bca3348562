#include "algorithms/increment/increment.hpp"

#include "algorithms/element_check.hpp"
#include "algorithms/random.hpp"

namespace triptych::increment {

class Increment final : public EngineProblem<Adder> {
 public:
  Increment(const Settings& given, const Inputs& files)
      : EngineProblem(
            defaults_of(algorithm().parameters).with(sized_by({"image"}, "size", given, files))) {}

  [[nodiscard]] Layout output_layout(const std::string& /*name*/) const override { return image_; }
  [[nodiscard]] double work() const override { return 2 * kFloatBytes * pixels_ / 1e9; }

  [[nodiscard]] Array synthesize(const std::string& /*name*/) const override {
    return random_array(image_, settings().integer("seed"));
  }

  [[nodiscard]] std::unique_ptr<Check> make_check(const Inputs& inputs) const override {
    const auto reference = [in = inputs.values("image")](std::int64_t pixel) {
      return in[pixel] + 1.0;
    };
    return std::make_unique<ElementCheck>(size_, settings().integer("seed"), reference);
  }

  [[nodiscard]] Extent options(const Device& device) const override {
    return batch_of(image_, device).extent();
  }

  [[nodiscard]] Demands demands(const Adder& /*adder*/) const override {
    return {{"compute", {{Resource::memory, 1e9 * work()}, {Resource::fma, pixels_}}}};
  }

  Reuse take_new_values(const Inputs& /*inputs*/,
                        std::span<const std::string> /*changed*/) override {
    return {.is_possible = true};
  }

  void solve(Adder& adder, const Inputs& in, Outputs& out, StageClock& clock) const override {
    out.at("result")->fill([&](std::int64_t first_row, ArrayView<float> rows) {
      adder.add_one(in.view("image").subspan(first_row * size_.x, rows.size()), rows, clock);
    });
  }

  [[nodiscard]] KernelSignature kernel_signature() const override {
    return {.arrays = {{.name = "image", .shape = image_.shape, .is_halved = true},
                       {"result", KernelArray::Role::output, image_.shape}},
            .demands = {{Resource::memory, 1e9 * work()}}};
  }

 private:
  Extent size_ = settings().extent("size");
  Layout image_{.shape = {size_.y, size_.x}};
  double pixels_ = size_.count();
};

Algorithm algorithm() {
  return {.name = "increment",
          .summary = "Adds 1 to an image, which takes nothing but memory bandwidth",
          .parameters = {image_size_parameter("1024"), image_parameter("image"), seed_parameter()},
          .inputs = {{.name = "image", .synthesized_from = {"size", "seed"}}},
          .outputs = {"result"},
          .work_unit = "GB",  // read and written
          .variants = job_variants<Adder>(),
          .examples = {{{"size", "133x67"}}, {{"size", "1"}}, {{"size", "3x20001"}}},
          .benchmark = {{"size", "2048"}},
          .contract = KernelContract{.examples = {{{"size", "133x67"}}, {{"size", "1"}}},
                                     .tolerance = kTolerance},
          .pose = pose_as<Increment>};
}

}  // namespace triptych::increment
