#include "algorithms/backproject/cpu/back_projector.hpp"

#include <algorithm>

#include "algorithms/backproject/cpu/simd.hpp"
#include "backends/cpu/between.hpp"

namespace triptych::backproject {
namespace {

using Lines = LineVolume::Lines;

// SIMD needs long lines. Without runs along z, any axis will do.
Lines choose_lines(const Setup& setup) {
  return setup.design == Design::batched && !setup.in_runs() ? Lines::along_x : Lines::along_z;
}

float sample(const Image& image, const Tap& tap) {
  const cpu::Between u(tap.u, image.columns);
  const cpu::Between v(tap.v, image.rows);
  const auto in_column = [&](std::int64_t column) {
    return v.blend(image.column(column)[v.low], image.column(column)[v.high]);
  };
  return u.blend(in_column(u.low), in_column(u.high));
}

void scalar_add_line(const Lookup& lookup, const Image& image, const Line& line) {
  for (std::int64_t k = 0; k < std::ssize(line.voxels); ++k) {
    const Tap tap = lookup.tap(line.first + static_cast<float>(k) * line.step);
    if (tap.weight != 0) line.voxels[k] += tap.weight * sample(image, tap);
  }
}

}  // namespace

// A rectangle of lines, by their indices on the second and third stored axes.
struct CpuBackProjector::Tile {
  int left;
  int top;
  int right;
  int bottom;
};

CpuBackProjector::CpuBackProjector(Device& device, const Setup& setup, std::int64_t images,
                                   const Settings& knobs, const std::string& images_name)
    : device_(device),
      setup_(setup),
      tile_(knobs.extent("tile")),
      threads_(static_cast<int>(knobs.integer("threads"))),
      volume_(device, setup.volume, choose_lines(setup), threads_),
      images_(device, images * setup.detector.count() + kSimdPadding, images_name) {
  require_within({setup.detector.count()}, {(std::int64_t{1} << 31) - 1}, "a detector's pixels");
}

std::span<float> CpuBackProjector::image(std::int64_t index) {
  return images_.values().subspan(index * setup_.detector.count(), setup_.detector.count());
}

void CpuBackProjector::add(std::span<const ViewMatrix> views, Clamp clamp) {
  const Extent size = volume_.stored_size();
  for (const Pass& pass : make_passes(setup_, views, clamp)) {
#pragma omp parallel num_threads(threads_)
    {
      std::vector<float> scratch(setup_.detector.y + kSimdPadding);
#pragma omp for collapse(2) schedule(dynamic)
      for (std::int64_t top = 0; top < size.z; top += tile_.y) {
        for (std::int64_t left = 0; left < size.y; left += tile_.x) {
          if (device_.is_cancelled()) continue;
          const Tile tile{static_cast<int>(left), static_cast<int>(top),
                          static_cast<int>(std::min(left + tile_.x, size.y)),
                          static_cast<int>(std::min(top + tile_.y, size.z))};
          for (int view = 0; view < std::ssize(pass.views); ++view) {
            add_view(pass.views[view], image(pass.first_image + view).data(), tile, scratch);
          }
          if (std::isfinite(pass.lowest)) raise(pass.lowest, tile);
        }
      }
    }
  }
}

void CpuBackProjector::add_view(const ViewMatrix& view, const float* pixels, const Tile& tile,
                                std::span<float> scratch) {
  struct Steps {
    Vec3f x, y, z;
  };
  const Steps steps = volume_.to_stored(Steps{view.per_x, view.per_y, view.per_z});
  const ViewMatrix stored{view.origin, steps.x, steps.y, steps.z};
  const Lookup lookup = setup_.lookup();
  const Image image{pixels, setup_.detector.x, setup_.detector.y};
  for (int down = tile.top; down < tile.bottom; ++down) {
    for (int across = tile.left; across < tile.right; ++across) {
      const Line line{stored.at(0, across, down), stored.per_x, volume_.line(across, down)};
      if (setup_.in_runs()) {
        simd_add_column(lookup, image, line, scratch);
      } else if (setup_.design == Design::batched) {
        simd_add_line(lookup, image, line);
      } else {
        scalar_add_line(lookup, image, line);
      }
    }
  }
}

void CpuBackProjector::raise(float lowest, const Tile& tile) {
  for (int down = tile.top; down < tile.bottom; ++down) {
    for (int across = tile.left; across < tile.right; ++across) {
      for (float& voxel : volume_.line(across, down)) voxel = std::max(voxel, lowest);
    }
  }
}

}  // namespace triptych::backproject
