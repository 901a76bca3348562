// Lets CUDA write a texture of the current OpenGL context, with no trip through the host.
#pragma once

#include "backends/cuda/buffer.hpp"

namespace triptych::gl {
class Texture;
}

namespace triptych::cuda {

class GlLink {
 public:
  // The texture has one layer and one channel, and must outlive the link.
  explicit GlLink(const gl::Texture& texture);

  [[nodiscard]] bool leads_to(const gl::Texture& texture) const { return &texture == texture_; }
  // False if OpenGL runs on another vendor's GPU, or in software.
  [[nodiscard]] bool works() const { return resource_.get() != nullptr; }

  void write(const Buffer<float>& texels) const;

 private:
  const gl::Texture* texture_;
  Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace triptych::cuda
