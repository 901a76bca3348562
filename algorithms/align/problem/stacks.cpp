#include "algorithms/align/problem/stacks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "algorithms/align/align.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "backends/support/text.hpp"

namespace triptych::align {
namespace {

// The mean squared difference of values that lie `apart`, over twice their variance: 0 if they are
// alike, and 1 if unrelated.
double roughness(std::span<const float> values, std::int64_t apart) {
  const std::int64_t pairs = std::ssize(values) - apart;
  const double mean =
      std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  double differences = 0;
  double squares = 0;
  for (std::int64_t i = 0; i < pairs; ++i) {
    const double first = values[i] - mean;
    const double second = values[i + apart] - mean;
    differences += (first - second) * (first - second);
    squares += first * first + second * second;
  }
  return squares > 0 ? differences / squares : 1;
}

// Many files do not say whether they hold a map or a stack. A map is a cube that is as smooth along
// z as along y.
bool is_a_map(const Inputs& files, const std::string& input) {
  constexpr std::int64_t kSlices = 8;
  const Layout& layout = files.layout(input);
  const std::int64_t side = layout.extent().x;
  if (layout.is_stack || layout.extent() != Extent{side, side, side} || side < kSlices)
    return false;
  std::vector<float> scratch;
  const auto middle = files.images(input, (side - kSlices) / 2, kSlices, scratch);
  return roughness(middle, side * side) < std::min(0.5, 2 * roughness(middle, side));
}

}  // namespace

// At most one of the axes before y and x may be longer than 1.
std::int64_t count_images(const Inputs& files, const std::string& input, std::int64_t most) {
  const Layout& layout = files.layout(input);
  const std::string shape = format_shape(layout.shape);
  const Extent image = image_size(layout);
  const std::int64_t count = image_count(layout);
  const bool one_axis =
      layout.shape.size() > 1 && (count == layout.extent().z || count == layout.shape.front());
  if (!one_axis) throw bad_input("a stack has the axes [image][y][x], and this has shape " + shape);
  if (count > most || !image.fits_in({kMaxSide, kMaxSide})) {
    throw bad_input(fmt::format("it has shape {}, and the most is ({}, {}, {})", shape, most,
                                kMaxSide, kMaxSide));
  }
  if (std::min(image.x, image.y) < 3) {
    throw bad_input("an image has at least 3 pixels along a side, and this has shape " + shape);
  }
  if (is_a_map(files, input)) {
    throw bad_input("it looks like a 3D map; give a map as `map`, and save a stack as .mrcs");
  }
  return count;
}

std::vector<std::string> blank_reference_warnings(const Array& references) {
  const std::int64_t count = image_count(references.layout());
  std::vector<std::int64_t> blanks;
  for (std::int64_t index = 0; index < count; ++index) {
    const std::span<const float> image = image_in(references, index);
    const bool is_flat = std::ranges::adjacent_find(image, std::not_equal_to()) == image.end();
    if (is_flat) blanks.push_back(index);
  }
  if (blanks.empty()) return {};
  if (std::ssize(blanks) == count) throw bad_input("every reference is blank");
  return {fmt::format("reference {} is blank, and any such scores 0", blanks.front())};
}

}  // namespace triptych::align
