// A CUDA array with a texture over it: linear filtering, clamped edges, coordinates in texels.
#pragma once

#include <span>
#include <string>

#include "backends/cuda/check.hpp"
#include "backends/cuda/device.hpp"

namespace triptych::cuda {

struct TexelFormat {
  int channels = 1;
  int bits = 32;  // of each channel's float

  [[nodiscard]] std::int64_t bytes() const { return channels * bits / 8; }
};

class Texture {
 public:
  enum class Shape : std::uint8_t { image, volume, layers };

  Texture(Device& device, Shape shape, const Extent& extent, TexelFormat format,
          const std::string& what);

  [[nodiscard]] cudaTextureObject_t texture() const { return texture_.get(); }
  // For kernels to write through. Only layers have one.
  [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_.get(); }

  // Copies a box of float texels from the host, with its corner at (x, y, 0).
  void upload(std::span<const float> host, const Extent& box, std::int64_t x = 0,
              std::int64_t y = 0);

 private:
  Device::Reservation reservation_;
  Owner<cudaArray_t, cudaFreeArray> array_;
  Owner<cudaTextureObject_t, cudaDestroyTextureObject> texture_;
  Owner<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface_;
};

}  // namespace triptych::cuda
