#include "algorithms/morphon/problem/portable/outline.hpp"

#include <cmath>

#include "backends/support/portable.hpp"

namespace triptych::morphon {
namespace {

constexpr std::uint8_t kAlongRow = 1;
constexpr std::uint8_t kAlongColumn = 2;

// The value that most rows start and end with, or NaN unless a fair share do.
float border_value(const Extent& size, ArrayView<const float> image) {
  const float* const pixels = image.data();
  const std::int64_t rows = size.y * size.z;
  const auto end_of_row = [=] TRIPTYCH_HOST_DEVICE(std::int64_t end) {
    return pixels[end / 2 * size.x + end % 2 * (size.x - 1)];
  };
  std::vector<float> ends = tabulate<float>(image.memory(), 2 * rows, end_of_row).to_vector();
  std::erase_if(ends, [](float value) { return std::isnan(value); });
  std::ranges::sort(ends);

  float commonest = NAN;
  std::int64_t to_beat = std::max<std::int64_t>(rows / 10, 8) - 1;
  std::int64_t run = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    run = i > 0 && ends[i] == ends[i - 1] ? run + 1 : 1;
    if (run <= to_beat) continue;
    commonest = ends[i];
    to_beat = run;
  }
  return commonest;
}

// Marks the pixels that the value reaches without a break, from either end of a row or a column.
void walk_in(const Outline& outline, const float* image, float value, std::uint8_t direction) {
  const std::int64_t side = direction == kAlongRow ? outline.size.x : outline.size.y;
  const std::int64_t stride = direction == kAlongRow ? 1 : outline.size.x;
  std::uint8_t* const outside = outline.outside.data();
  const auto walk_line = [=] TRIPTYCH_HOST_DEVICE(std::int64_t line) {
    const std::int64_t first = line / stride * stride * side + line % stride;
    const std::int64_t last = first + (side - 1) * stride;
    for (std::int64_t i = first; i <= last && image[i] == value; i += stride)
      outside[i] |= direction;
    for (std::int64_t i = last; i >= first && image[i] == value; i -= stride)
      outside[i] |= direction;
  };
  for_each_index(outline.outside.memory(), outline.size.count() / side, walk_line);
}

struct OutlineCounts {
  std::int64_t inside = 0;
  std::int64_t in_hollows = 0;
  std::int64_t at_edge = 0;
  std::int64_t changes = 0;

  TRIPTYCH_HOST_DEVICE OutlineCounts operator+(const OutlineCounts& other) const {
    return {inside + other.inside, in_hollows + other.in_hollows, at_edge + other.at_edge,
            changes + other.changes};
  }
};

OutlineCounts count_pixels(const Outline& outline, const float* image) {
  const Extent size = outline.size;
  const std::uint8_t* const outside = outline.outside.data();
  const auto count_pixel = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    if (outside[i] != 0)
      return OutlineCounts{.in_hollows = outside[i] == (kAlongRow | kAlongColumn) ? 0 : 1};
    const std::int64_t x = i % size.x;
    const std::int64_t y = i / size.x % size.y;
    const bool is_at_edge = x <= 1 || y <= 1 || x >= size.x - 2 || y >= size.y - 2;
    const bool has_changed = i > 0 && image[i] != image[i - 1];
    return OutlineCounts{
        .inside = 1, .at_edge = is_at_edge ? 1 : 0, .changes = has_changed ? 1 : 0};
  };
  return sum_over<OutlineCounts>(outline.outside.memory(), size.count(), count_pixel);
}

}  // namespace

Outline outline_of(const Extent& size, ArrayView<const float> image) {
  const float value = border_value(size, image);
  if (std::isnan(value)) return {.size = size, .inside = size.count()};

  const auto unmarked = [] TRIPTYCH_HOST_DEVICE(std::int64_t /*pixel*/) { return std::uint8_t{0}; };
  const Outline marked{size, tabulate<std::uint8_t>(image.memory(), size.count(), unmarked)};
  walk_in(marked, image.data(), value, kAlongRow);
  walk_in(marked, image.data(), value, kAlongColumn);
  const auto [inside, in_hollows, at_edge, changes] = count_pixels(marked, image.data());
  return {size, marked.outside, inside, in_hollows, at_edge, changes};
}

bool are_alike(const Outline& one, const Outline& other) {
  const std::uint8_t* const first = one.outside.data();
  const std::uint8_t* const second = other.outside.data();
  const auto differs = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    return (first[i] == 0) != (second[i] == 0) ? 1 : 0;
  };
  return one.is_negligible(sum_over<std::int64_t>(one.outside.memory(), one.size.count(), differs));
}

}  // namespace triptych::morphon
