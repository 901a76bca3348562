// A CUDA array with a texture over it: linear filtering, clamped edges, coordinates in texels.
#pragma once

#include <span>
#include <string>

#include "backends/cuda/copy.hpp"
#include "backends/cuda/device.hpp"

namespace triptych::cuda {

struct TexelFormat {
  int channels = 1;
  int bits = 32;  // of each channel's float

  [[nodiscard]] std::int64_t bytes() const { return channels * bits / 8; }
};

class Texture {
 public:
  enum class Shape : std::uint8_t { image, volume, writable_volume, layers };

  Texture(Device& device, Shape shape, const Extent& extent, TexelFormat format,
          const std::string& what);

  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] cudaTextureObject_t texture() const { return texture_.get(); }
  // Lets kernels write the texture. Only `layers` and `writable_volume` have a surface.
  [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_.get(); }

  // Copies a box of float texels, with its corner at (x, y, 0).
  void upload(ArrayView<const float> source, const Extent& box, std::int64_t x = 0,
              std::int64_t y = 0);
  // Downloads as many whole slices of float texels as `target` holds.
  void download(ArrayView<float> target, std::int64_t first_slice) const;

 private:
  Extent extent_;
  Device::Reservation reservation_;
  Owner<cudaArray_t, cudaFreeArray> array_;
  Owner<cudaTextureObject_t, cudaDestroyTextureObject> texture_;
  Owner<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface_;
};

}  // namespace triptych::cuda
