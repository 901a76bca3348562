// The fused kernels, for cpu and cuda. A team, which is a CUDA block or one CPU thread, works out a
// tile of the target, and keeps every intermediate image in shared memory or the cache.
//
// A team has `kTileWidth` and `kTileHeight`, both even; `for_each(box, limit, work)`, which shares
// out the pixels (x, y) that are in both boxes; and `wait()`, which waits for the whole team.
#pragma once

#include "algorithms/motion/kernels.hpp"

namespace triptych::motion {

// How far past its tile a team keeps images. The filters reach 3, and expanding goes by pairs.
inline constexpr int kMargin = 4;

struct Box {
  int left;
  int top;
  int width;
  int height;

  [[nodiscard]] TRIPTYCH_INLINE int right() const { return left + width; }
  [[nodiscard]] TRIPTYCH_INLINE int bottom() const { return top + height; }

  [[nodiscard]] TRIPTYCH_INLINE bool has(int x, int y) const {
    return x >= left && x < right() && y >= top && y < bottom();
  }
  [[nodiscard]] TRIPTYCH_INLINE Box grown(int across, int down) const {
    return {left - across, top - down, width + 2 * across, height + 2 * down};
  }
  [[nodiscard]] TRIPTYCH_INLINE Box grown(int reach) const { return grown(reach, reach); }
  [[nodiscard]] TRIPTYCH_INLINE Box halved() const {
    return {left / 2, top / 2, (width + 1) / 2, (height + 1) / 2};
  }
  [[nodiscard]] TRIPTYCH_INLINE Box within(const Box& other) const {
    const int x = std::max(left, other.left);
    const int y = std::max(top, other.top);
    return {x, y, std::min(right(), other.right()) - x, std::min(bottom(), other.bottom()) - y};
  }
};

// Part of an image, indexed by the whole image's coordinates.
template <class Value, int kPitch>
struct Part {
  Value* values;
  int left;
  int top;

  TRIPTYCH_INLINE Value& operator()(int x, int y) const {
    return values[(y - top) * kPitch + (x - left)];
  }
};

// An image as a function of the offset from its pixel (x, y).
template <class Image>
TRIPTYCH_INLINE auto around(const Image& image, int x, int y) {
  return [&image, x, y](int across, int down) { return image(x + across, y + down); };
}

// A team's memory.
template <class Team, class Sum, class Kernel>
struct TileMemory {
  static constexpr int kWidth = Team::kTileWidth + 2 * kMargin;
  static constexpr int kHeight = Team::kTileHeight + 2 * kMargin;
  static constexpr int kCoarseWidth = kWidth / 2 + 2;
  static constexpr int kPatches = std::is_same_v<Kernel, kernels::Update> ? 2 : 7;

  std::array<Sum, kCoarseWidth*(kHeight / 2 + 2)> coarse;
  std::array<std::array<float, kWidth * kHeight>, kPatches> patches;
};

template <class Team, class Sum, class Kernel>
class TileWork {
 public:
  using Memory = TileMemory<Team, Sum, Kernel>;
  using Patch = Part<float, Memory::kWidth>;

  TRIPTYCH_INLINE TileWork(const Operands& in, Memory& memory, int column, int row)
      : in_(in),
        scratch_(memory),
        image_{0, 0, in.width, in.height},
        tile_{column * Team::kTileWidth, row * Team::kTileHeight, Team::kTileWidth,
              Team::kTileHeight} {}

  TRIPTYCH_INLINE void run(kernels::Update /*kernel*/) const {
    const Plane state = in_.sources[1];
    const Plane level = in_.sources[2];
    const Patch expanded = expand(patch(0), 2);
    const Patch change = patch(1);
    fill(std::array{change}, 1, [=](int x, int y) {
      change(x, y) = level.inside(x, y) - expanded(x, y) - state.inside(x, y);
    });
    finish([=, per_noise = in_.per_noise](int x, int y) {
      return state.inside(x, y) + temporal_step(around(change, x, y), per_noise);
    });
  }

  TRIPTYCH_INLINE void run(kernels::Rebuild /*kernel*/) const {
    const Plane given = in_.sources[1];
    const Patch expanded = expand(patch(0), 4);
    const Patch state = patch(1);
    const Patch guide = patch(2);
    fill(std::array{state, guide}, 3, [=](int x, int y) {
      const float band = given.inside(x, y);
      state(x, y) = band;
      guide(x, y) = expanded(x, y) + band;
    });
    const Tensors rows = tensors_along_rows(guide);
    finish([=](int x, int y) {
      const Tensor sum = sum_along([&](int down) { return rows.at(x, y + down); });
      return expanded(x, y) + smoothed(around(state, x, y), sum);
    });
  }

 private:
  struct Tensors {
    Patch x;
    Patch y;
    Patch rest;

    [[nodiscard]] TRIPTYCH_INLINE Tensor at(int column, int row) const {
      return {x(column, row), y(column, row), rest(column, row)};
    }
  };

  [[nodiscard]] TRIPTYCH_INLINE Patch patch(int index) const {
    return {scratch_.patches[index].data(), tile_.left - kMargin, tile_.top - kMargin};
  }

  // Expands the first source, up to an even `reach` past the tile, but not past the image.
  [[nodiscard]] TRIPTYCH_INLINE Patch expand(const Patch fine, int reach) const {
    const Plane source = in_.sources[0];
    const Box quads = tile_.grown(reach).halved();
    const Part<Sum, Memory::kCoarseWidth> coarse{scratch_.coarse.data(), quads.left - 1,
                                                 quads.top - 1};
    Team::for_each(quads.grown(1), image_.halved().grown(1), [=](int x, int y) {
      coarse(x, y) = pyramid::as_term<Sum>(source.to_expand(x, y));
    });
    Team::wait();
    Team::for_each(quads, image_.halved(), [=](int x, int y) {
      fine(2 * x, 2 * y) = pyramid::expanded(false, false, around(coarse, x, y));
      fine(2 * x + 1, 2 * y) = pyramid::expanded(true, false, around(coarse, x, y));
      fine(2 * x, 2 * y + 1) = pyramid::expanded(false, true, around(coarse, x, y));
      fine(2 * x + 1, 2 * y + 1) = pyramid::expanded(true, true, around(coarse, x, y));
    });
    Team::wait();
    return fine;
  }

  // Calls `write(x, y)` to fill the patches up to `reach` past the tile, and mirrors them at the
  // image's edges.
  template <std::size_t kCount, class Function>
  TRIPTYCH_INLINE void fill(const std::array<Patch, kCount> patches, int reach,
                            const Function write) const {
    const Box box = tile_.grown(reach);
    Team::for_each(box, image_, write);
    Team::wait();
    if (image_.has(box.left, box.top) && image_.has(box.right() - 1, box.bottom() - 1)) return;

    const auto mirror = [=, image = image_](int x, int y) {
      for (const Patch& each : patches)
        each(x, y) = each(pyramid::mirrored(x, image.width), pyramid::mirrored(y, image.height));
    };
    const Box beside = box.within(image_.grown(reach, 0));
    const Box above_and_below = box.within(image_.grown(reach));
    Team::for_each({-reach, box.top, reach, box.height}, beside, mirror);
    Team::for_each({image_.width, box.top, reach, box.height}, beside, mirror);
    Team::for_each({box.left, -reach, box.width, reach}, above_and_below, mirror);
    Team::for_each({box.left, image_.height, box.width, reach}, above_and_below, mirror);
    Team::wait();
  }

  // The structure tensors, summed along x with binomial weights. They overwrite the guide.
  [[nodiscard]] TRIPTYCH_INLINE Tensors tensors_along_rows(const Patch guide) const {
    const float per_noise = in_.per_noise;
    const Patch slope_x = patch(3);
    const Patch slope_y = patch(4);
    fill(std::array{slope_x, slope_y}, 2, [=](int x, int y) {
      const float across = gradient(around(guide, x, y), 1, 0, per_noise);
      const float down = gradient(around(guide, x, y), 0, 1, per_noise);
      slope_x(x, y) = across;
      slope_y(x, y) = down;
    });
    const Tensors rows{guide, patch(5), patch(6)};
    Team::for_each(tile_.grown(0, 2), image_.grown(0, 2), [=](int x, int y) {
      const Tensor sum = sum_along(
          [&](int across) { return Tensor{slope_x(x + across, y), slope_y(x + across, y), 0}; });
      rows.x(x, y) = sum.x;
      rows.y(x, y) = sum.y;
      rows.rest(x, y) = sum.rest;
    });
    Team::wait();
    return rows;
  }

  template <class Function>
  TRIPTYCH_INLINE void finish(const Function value) const {
    Team::for_each(tile_, image_, [=, in = in_](int x, int y) { in.store(x, y, value(x, y)); });
  }

  const Operands& in_;
  Memory& scratch_;
  Box image_;
  Box tile_;
};

}  // namespace triptych::motion
