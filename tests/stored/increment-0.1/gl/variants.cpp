#include "algorithms/increment/increment.hpp"
#include "backends/gl/program.hpp"

namespace triptych::increment {

class GlAdder final : public EngineOn<Adder, gl::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(std::span<const float> in, std::span<float> out, StageClock& clock) override {
    clock.upload([&] { in_.upload(in); });
    clock.compute([&] {
      in_.bind_image(0);
      out_.bind_image(1);
      add_.dispatch({options().x, std::ssize(in) / options().x});
      gl::barrier();
    });
    clock.download([&] { out_.download(out); });
  }

 private:
  gl::Texture in_{device(), gl::Texture::Shape::layers, options(), 1, "the image"};
  gl::Texture out_{device(), gl::Texture::Shape::layers, options(), 1, "the result"};
  gl::ComputeProgram add_{device(), "algorithms/increment/gl/add.comp", knobs().extent("block")};
};

Variants<Adder> Adder::gl_variants() {
  return {make_variant<GlAdder>({"plain", "A pixel each", {block_knob("32x4")}, kTolerance})};
}

}  // namespace triptych::increment
