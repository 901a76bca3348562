// Where the volume lives while rays read it and the back-projector writes it.
#pragma once

#include "algorithms/backproject/cuda/kernels.cuh"
#include "algorithms/raycast/cuda/atlas.cuh"
#include "algorithms/raycast/cuda/volume_texture.cuh"
#include "backends/cuda/buffer.hpp"

namespace triptych::sart {

// The publication's kernels could not write a texture. They keep the volume in ordinary memory,
// and copy it into one of the ray caster's Storages after each update.
template <class Storage>
class CopiedVolume {
 public:
  using Voxels = backproject::LinearVoxels;

  static raycast::Cost cost() {
    raycast::Cost cost = Storage::kCost;
    cost.repack_bytes = 2 * kFloatBytes;
    return cost;
  }

  CopiedVolume(cuda::Device& device, const raycast::Options& rays)
      : size_(rays.grid.size),
        voxels_(device, size_.count(), "the volume"),
        storage_(device, rays, {}) {}

  [[nodiscard]] Voxels voxels() const { return {voxels_.data(), cuda::to_int3(size_)}; }
  [[nodiscard]] auto sampler() const { return storage_.sampler(); }

  void zero() { voxels_.zero(); }
  void update_texture() { storage_.copy_from(voxels_.view()); }
  void download(std::int64_t first_slice, ArrayView<float> out) const {
    voxels_.download(out, first_slice * size_.x * size_.y);
  }

 private:
  Extent size_;
  cuda::Buffer<float> voxels_;
  Storage storage_;
};

static __global__ void zero_voxels(backproject::SurfaceVoxels volume) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < volume.size.x && y < volume.size.y) volume.store(x, y, blockIdx.z, 0);
}

// Writing through a surface leaves nothing to copy, and halves the memory.
class SurfaceVolume {
 public:
  using Voxels = backproject::SurfaceVoxels;

  static raycast::Cost cost() { return raycast::VolumeTexture::kCost; }

  SurfaceVolume(cuda::Device& device, const raycast::Options& rays)
      : texture_(device, cuda::Texture::Shape::writable_volume, rays.grid.size, {}, "the volume"),
        zero_(device, zero_voxels, {16, 16}, "zeroing") {}

  [[nodiscard]] Voxels voxels() const {
    return {texture_.surface(), cuda::to_int3(texture_.extent())};
  }
  [[nodiscard]] raycast::VolumeSampler sampler() const { return {{}, texture_.texture()}; }

  void zero() { zero_.launch(texture_.extent(), voxels()); }
  void update_texture() {}
  void download(std::int64_t first_slice, ArrayView<float> out) const {
    texture_.download(out, first_slice);
  }

 private:
  cuda::Texture texture_;
  cuda::Kernel<decltype(&zero_voxels)> zero_;
};

}  // namespace triptych::sart
