#include "algorithms/morphon/problem/portable/thumbnail.hpp"
#include "backends/support/portable.hpp"

namespace triptych::morphon {
namespace {

constexpr std::int64_t kMinCells = 12;

bool has_few_slices(const Extent& size, const Vec3d& axis) {
  return dot(axis, last_place(size)) + 1 < 15;
}

Extent cell_counts(const Extent& size, const Vec3d& sides) {
  const auto [x, y, z] = sides.as<std::int64_t>();
  return {ceil_div(size.x, x), ceil_div(size.y, y), ceil_div(size.z, z)};
}

// Each cell's value is premultiplied by its weight.
Image<Cell> cell_sums(const Extent& size, ArrayView<const float> image, const float* mask,
                      const Vec3d& sides) {
  const Extent counts = cell_counts(size, sides);
  const auto side = sides.as<std::int64_t>();
  const float* const pixels = image.data();
  const auto sum_cell = [=] TRIPTYCH_HOST_DEVICE(std::int64_t cell) {
    const auto first = place_of(cell, counts).as<std::int64_t>() * side;
    Cell sum;
    for (std::int64_t z = first.z; z < std::min(first.z + side.z, size.z); ++z) {
      for (std::int64_t y = first.y; y < std::min(first.y + side.y, size.y); ++y) {
        for (std::int64_t x = first.x; x < std::min(first.x + side.x, size.x); ++x) {
          const std::int64_t pixel = (z * size.y + y) * size.x + x;
          sum = sum + (mask == nullptr ? 1 : mask[pixel]) * Cell{pixels[pixel], 1};
        }
      }
    }
    return 1 / (sides.x * sides.y * sides.z) * sum;
  };
  return {counts, tabulate<Cell>(image.memory(), counts.count(), sum_cell)};
}

// Blurs `times` times with [1 2 1] / 4, except along an axis of few slices.
Image<Cell> blurred_cells(Image<Cell> cells, const Extent& image_size, int times) {
  const Extent size = cells.size();
  for (int pass = 0; pass < 3 * times; ++pass) {
    const Vec3d& axis = kAxes.at(pass % 3);
    if (has_few_slices(image_size, axis)) continue;
    cells = make_image(size, [&](std::int64_t i) {
      const Vec3d place = place_of(i, size);
      return 0.25 * (cells.pixel(place - axis) + 2 * cells[i] + cells.pixel(place + axis));
    });
  }
  return cells;
}

// The slices of a thin slab look alike, so 0.9 of the next slice is subtracted from each. The last
// slice gets no weight.
Image<Cell> sharpened_across_slices(Image<Cell> cells, const Extent& image_size) {
  const Extent size = cells.size();
  const Vec3d last = last_place(size);
  for (const Vec3d& axis : kAxes) {
    if (dot(axis, last) < 3 || !has_few_slices(image_size, axis)) continue;
    cells = make_image(size, [&](std::int64_t i) {
      const Vec3d place = place_of(i, size);
      const Cell& next = cells.pixel(place + axis);
      const double weight =
          dot(axis, last - place) > 0 ? std::min(cells[i].weight, next.weight) : 0;
      return Cell{cells[i].value - 0.9 * next.value, weight};
    });
  }
  return cells;
}

}  // namespace

Vec3d cell_sides(const Extent& size, const Vec3d& spacing, std::int64_t cells) {
  const Vec3d pixels = last_place(size) + Vec3d{1, 1, 1};
  Vec3d sides{1, 1, 1};
  while (cell_counts(size, sides).count() > cells) {
    const auto length_along = [&](const Vec3d& axis) {
      const bool can_grow = dot(axis, pixels / (sides + axis)) >= kMinCells;
      return can_grow ? dot(axis, sides * spacing) : INFINITY;
    };
    const Vec3d shortest = std::ranges::min(kAxes, {}, length_along);
    if (std::isinf(length_along(shortest))) break;
    sides = sides + shortest;
  }
  return sides;
}

Image<Cell> make_thumbnail(const Extent& size, ArrayView<const float> image,
                           ArrayView<const float> mask, const Vec3d& sides) {
  const Image<Cell> sums = cell_sums(size, image, mask.data(), sides).on_host();
  const Image<Cell> near = blurred_cells(sums, size, 1);
  const Image<Cell> around = blurred_cells(near, size, 12);
  const Image<Cell> details(sums.size(), [&](std::int64_t i) {
    if (sums[i].weight == 0) return Cell{};
    const double detail = near[i].value / near[i].weight - around[i].value / around[i].weight;
    return Cell{detail, sums[i].weight};
  });
  return sharpened_across_slices(details, size);
}

}  // namespace triptych::morphon
