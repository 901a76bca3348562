// Clears and copies one-channel textures with a compute shader. The driver does both by drawing,
// which takes many times as long on a GPU that is slow at fragment shaders.
#pragma once

#include "backends/gl/program.hpp"

namespace triptych::gl {

class Filler {
 public:
  // For textures of the same Shape as `example`.
  Filler(const Device& device, const Texture& example)
      : program_(device, "backends/gl/fill.comp", {16, 8, 4}, {"IMAGE " + example.image_type()}) {}

  void zero(const Texture& target) const { run(target, target, false); }
  void copy(const Texture& source, const Texture& target) const { run(source, target, true); }

 private:
  void run(const Texture& source, const Texture& target, bool copies) const {
    target.bind_image(0);
    source.bind_image(1);
    program_.set("copies", static_cast<int>(copies));
    program_.dispatch(target.extent());
    barrier();
  }

  ComputeProgram program_;
};

}  // namespace triptych::gl
