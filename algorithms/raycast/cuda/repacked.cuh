// A Storage whose layered texture a kernel fills from the uploaded volume.
//
// A Packing has a kNote, a kCost, a kFormat and a kNeedsPeak, the texture's extent(size), each
// texel(volume, x, y, layer), and a sampler(texture, volume).
#pragma once

#include "algorithms/raycast/cuda/caster.cuh"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/peak.hpp"
#include "backends/cuda/texture.hpp"

namespace triptych::raycast {

// The uploaded volume, [z][y][x].
struct LinearVolume {
  const float* voxels;
  int3 size;
  const float* peak;  // its largest magnitude, for a Packing that says kNeedsPeak

  // Indices past the far faces are clamped.
  __device__ float at(int x, int y, int z) const {
    const std::size_t row =
        static_cast<std::size_t>(min(z, size.z - 1)) * size.y + min(y, size.y - 1);
    return voxels[row * size.x + min(x, size.x - 1)];
  }

  __device__ float mirror_of(int x, int y, int z) const { return at(x, y, max(size.z - 1 - z, 0)); }
};

template <class Packing>
__global__ void repack(LinearVolume volume, cudaSurfaceObject_t surface, dim3 extent) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int layer = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= extent.x || y >= extent.y || layer >= extent.z) return;
  const auto texel = Packing::texel(volume, x, y, layer);
  surf2DLayeredwrite(texel, surface, x * sizeof(texel), y, layer);
}

template <class Packing>
class Repacked {
 public:
  static constexpr const char* kNote = Packing::kNote;
  static constexpr Cost kCost = Packing::kCost;

  // Whether the texture is within the device's limits, and fits beside the upload and `views`
  // views.
  static bool fits(const cuda::Device& device, const Options& options, std::int64_t views = 1) {
    const Extent extent = Packing::extent(options.grid.size);
    const std::int64_t floats = options.grid.size.count() + views * options.scan.detector.count();
    const std::int64_t bytes =
        extent.count() * Packing::kFormat.bytes() + floats * kFloatBytes + views * kFanBytes;
    return extent.fits_in(device.limits().texture_layers) &&
           bytes + kMebibyte <= device.memory_left();
  }

  Repacked(cuda::Device& device, const Options& options, const Settings& knobs)
      : size_(options.grid.size),
        repack_(device, repack<Packing>, knobs.extent("block-repack"), "repack"),
        texture_(device, cuda::Texture::Shape::layers, Packing::extent(size_), Packing::kFormat,
                 "the repacked volume"),
        voxels_(device, size_.count(), "the volume"),
        peak_(device, "repack") {}

  void load(ArrayView<const float> volume, StageClock& clock) {
    clock.upload([&] { voxels_.upload(volume); });
    clock.compute([&] { clock.part("repack", [&] { fill_texture(); }); });
  }

  [[nodiscard]] auto sampler() const { return Packing::sampler(texture_.texture(), volume()); }

 private:
  [[nodiscard]] LinearVolume volume() const {
    return {voxels_.data(), cuda::to_int3(size_), peak_.data()};
  }

  void fill_texture() {
    if constexpr (Packing::kNeedsPeak) peak_.find(voxels_.data(), size_.count());
    const Extent extent = Packing::extent(size_);
    repack_.launch(extent, volume(), texture_.surface(), cuda::to_dim3(extent));
  }

  Extent size_;
  cuda::Kernel<decltype(&repack<Packing>)> repack_;
  cuda::Texture texture_;
  cuda::Buffer<float> voxels_;
  cuda::Peak peak_;
};

}  // namespace triptych::raycast
