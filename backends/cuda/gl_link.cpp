#include "backends/cuda/gl_link.hpp"

#include "backends/gl/texture.hpp"
// Must be included after GLEW.
#include <cuda_gl_interop.h>

namespace triptych::cuda {

GlLink::GlLink(const gl::Texture& texture) : texture_(&texture) {
  cudaGraphicsResource_t resource = nullptr;
  if (cudaGraphicsGLRegisterImage(&resource, texture.name(), GL_TEXTURE_2D_ARRAY,
                                  cudaGraphicsRegisterFlagsWriteDiscard) == cudaSuccess) {
    *resource_.receive() = resource;
  } else {
    cudaGetLastError();  // Clears the error, or the next launch would report it.
  }
}

void GlLink::write(const Buffer<float>& texels) const {
  const std::size_t row_bytes = texture_->extent().x * sizeof(float);
  cudaGraphicsResource_t resource = resource_.get();
  cudaArray_t layer = nullptr;
  check(cudaGraphicsMapResources(1, &resource, launch_stream()), "borrow a texture from OpenGL");
  check(cudaGraphicsSubResourceGetMappedArray(&layer, resource, 0, 0), "find a texture's layer");
  check(cudaMemcpy2DToArrayAsync(layer, 0, 0, texels.data(), row_bytes, row_bytes,
                                 texture_->extent().y, cudaMemcpyDeviceToDevice, launch_stream()),
        "write a texture");
  check(cudaGraphicsUnmapResources(1, &resource, launch_stream()), "return a texture to OpenGL");
}

}  // namespace triptych::cuda
