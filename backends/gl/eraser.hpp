// Fills a texture with zeros by a compute shader. The driver's own clearing draws, and on a GPU
// that is slow at fragment shaders that takes many times as long.
#pragma once

#include "backends/gl/program.hpp"

namespace triptych::gl {

class Eraser {
 public:
  // The texture must outlive it.
  Eraser(const Device& device, const Texture& texture)
      : texture_(texture),
        program_(device, "backends/gl/zero.comp", {32, 8}, {"IMAGE " + texture.image_type()}) {}

  void zero() const {
    texture_.bind_image(0);
    program_.dispatch(texture_.extent());
    barrier();
  }

 private:
  const Texture& texture_;
  ComputeProgram program_;
};

}  // namespace triptych::gl
