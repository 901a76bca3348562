// CUDA 1.1 had no 3D textures. The slices are tiles of one 2D texture, and a sample is two
// bilinear fetches blended by hand.
#pragma once

#include <bit>

#include "algorithms/raycast/cuda/caster.cuh"
#include "backends/cuda/texture.hpp"

namespace triptych::raycast {

struct AtlasSampler : BasicSampler {
  cudaTextureObject_t texture;
  Vec3f size;
  int row_shift;  // A row has 2^row_shift tiles, which spares a division.

  __device__ float operator()(Vec3f point) const {
    // The texture's own clamping stops at its edge, not at a tile's.
    const float x = fminf(fmaxf(point.x, 0.5F), size.x - 0.5F);
    const float y = fminf(fmaxf(point.y, 0.5F), size.y - 0.5F);
    const float z = fminf(fmaxf(point.z - 0.5F, 0.0F), size.z - 1);
    const float below = fetch(x, y, __float2int_rd(z));
    const float above = fetch(x, y, __float2int_ru(z));
    return below + (z - floorf(z)) * (above - below);
  }

  __device__ float fetch(float x, float y, int slice) const {
    const int tile_row = slice >> row_shift;
    const int tile_column = slice - (tile_row << row_shift);
    return tex2D<float>(texture, x + tile_column * size.x, y + tile_row * size.y);
  }
};

class Atlas {
 public:
  static constexpr const char* kNote = "";
  static constexpr Cost kCost{.flops = 16, .bilinear_fetches = 2};

  Atlas(cuda::Device& device, const Options& options, const Settings& /*knobs*/)
      : grid_(options.grid),
        tiles_per_row_(tiles_per_row(grid_.size)),
        texture_(
            device, cuda::Texture::Shape::image,
            {tiles_per_row_ * grid_.size.x, ceil_div(grid_.size.z, tiles_per_row_) * grid_.size.y},
            {}, "the atlas") {
    // A fetch at a tile's edge gives its neighbour a weight of 0, and 0 · NaN is NaN.
    const std::vector<float> zeros(tile().count());
    for (std::int64_t slice = grid_.size.z; slice % tiles_per_row_ != 0; ++slice) {
      upload_tile(slice, zeros);
    }
  }

  void load(ArrayView<const float> volume, StageClock& clock) {
    clock.upload([&] { copy_from(volume); });
  }

  // A slice at a time.
  void copy_from(ArrayView<const float> volume) {
    for (std::int64_t slice = 0; slice < grid_.size.z; ++slice) {
      upload_tile(slice, volume.subspan(slice * tile().count(), tile().count()));
    }
  }

  [[nodiscard]] AtlasSampler sampler() const {
    const int row_shift = std::countr_zero(static_cast<std::uint64_t>(tiles_per_row_));
    return {{}, texture_.texture(), grid_.sides().as<float>(), row_shift};
  }

 private:
  // The power of two that makes the atlas about square.
  static std::int64_t tiles_per_row(const Extent& size) {
    std::int64_t tiles = 1;
    while (tiles < size.z && tiles * size.x < ceil_div(size.z, tiles) * size.y) tiles *= 2;
    return tiles;
  }

  [[nodiscard]] Extent tile() const { return {grid_.size.x, grid_.size.y}; }

  [[nodiscard]] Extent corner_of(std::int64_t slice) const {
    return {slice % tiles_per_row_ * tile().x, slice / tiles_per_row_ * tile().y};
  }

  void upload_tile(std::int64_t slice, ArrayView<const float> values) {
    const Extent corner = corner_of(slice);
    texture_.upload(values, tile(), corner.x, corner.y);
  }

  ct::Grid grid_;
  std::int64_t tiles_per_row_;
  cuda::Texture texture_;
};

}  // namespace triptych::raycast
