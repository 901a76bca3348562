#include "algorithms/morphon/masks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "algorithms/morphon/image.hpp"

namespace triptych::morphon {
namespace {

using Flags = std::vector<bool>;

// The value that most rows start and end with, or NaN unless a fair share do.
float border_value(const Extent& size, std::span<const float> image) {
  std::map<float, std::int64_t> counts;
  for (std::int64_t first = 0; first < size.count(); first += size.x) {
    for (const float value : {image[first], image[first + size.x - 1]}) {
      if (!std::isnan(value)) ++counts[value];
    }
  }
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& pair) { return pair.second; });
  return most != counts.end() && 10 * most->second >= size.y * size.z ? most->first : NAN;
}

// The pixels that the value reaches without a break, from either end of a row or of a column.
Flags reached_from_border(const Extent& size, std::span<const float> image, float value, int axis) {
  const std::int64_t side = axis == 0 ? size.x : size.y;
  const std::int64_t stride = axis == 0 ? 1 : size.x;
  Flags reached(image.size());
  const auto walk = [&](std::int64_t pixel, std::int64_t step) {
    for (std::int64_t left = side; left > 0 && image[pixel] == value; --left, pixel += step) {
      reached[pixel] = true;
    }
  };
  for (std::int64_t line = 0; line < size.count() / side; ++line) {
    const std::int64_t first = line / stride * stride * side + line % stride;
    walk(first, stride);
    walk(first + (side - 1) * stride, -stride);
  }
  return reached;
}

// Empty unless the constant at the border surrounds a field of view.
Flags outside_field_of_view(const Extent& size, std::span<const float> image,
                            std::span<const float> other) {
  const float value = border_value(size, image);
  Flags outside = reached_from_border(size, image, value, 0);
  const Flags along_columns = reached_from_border(size, image, value, 1);
  const float other_value = other.empty() ? NAN : border_value(size, other);
  std::int64_t inside = 0;
  std::int64_t textured = 0;
  std::int64_t in_bays = 0;
  std::int64_t unlike_other = 0;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    if (outside[i] != along_columns[i]) ++in_bays;
    outside[i] = outside[i] || along_columns[i];
    if (other.empty() || outside[i] != (other[i] == other_value)) ++unlike_other;
    if (outside[i]) continue;
    ++inside;
    if (i > 0 && image[i] != image[i - 1]) ++textured;
  }
  const bool is_worth_it = 100 * (size.count() - inside) > size.count() && 2 * textured > inside;
  const bool is_field_of_view = 500 * std::min(in_bays, unlike_other) < inside;
  return is_worth_it && is_field_of_view ? outside : Flags{};
}

// Of the pixels that are known.
struct WeightedSum {
  double sum = 0;
  double weight = 0;
};

// Means over ever coarser blocks reach into every hole, and are interpolated back into it.
std::vector<float> filled(const Extent& size,
                          const std::function<WeightedSum(std::int64_t)>& pixel) {
  if (size.count() == 1) {
    const WeightedSum all = pixel(0);
    return {static_cast<float>(all.weight > 0 ? all.sum / all.weight : 0)};
  }
  const Extent half{ceil_div(size.x, 2), ceil_div(size.y, 2), ceil_div(size.z, 2)};
  std::vector<WeightedSum> blocks(half.count());
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const auto [x, y, z] = place_of(i, size).as<std::int64_t>();
    WeightedSum& block = blocks[(z / 2 * half.y + y / 2) * half.x + x / 2];
    const WeightedSum own = pixel(i);
    block = {block.sum + own.sum, block.weight + own.weight};
  }
  const std::vector<float> coarse = filled(half, [&](std::int64_t i) { return blocks[i]; });
  const Image<float> fine(size, [&](std::int64_t i) {
    const WeightedSum own = pixel(i);
    if (own.weight > 0) return static_cast<float>(own.sum / own.weight);
    const Vec3d place = 0.5 * place_of(i, size) - Vec3d{0.25, 0.25, 0.25};
    return static_cast<float>(interpolate(half, place, std::span<const float>(coarse)));
  });
  return fine.values();
}

}  // namespace

Mask find_mask(const Extent& size, std::span<const float> image, std::span<const float> other) {
  const Flags outside = outside_field_of_view(size, image, other);
  const auto is_nan = [](float value) { return std::isnan(value); };
  if (outside.empty() && std::ranges::none_of(image, is_nan)) return {};
  Mask mask(image.size());
  for (std::size_t i = 0; i < image.size(); ++i) {
    mask[i] = is_nan(image[i]) || (!outside.empty() && outside[i]) ? 0 : 1;
  }
  return mask;
}

void fill_masked(const Extent& size, const Mask& mask, std::span<float> image) {
  const auto pixel = [&](std::int64_t i) {
    return mask[i] > 0 ? WeightedSum{image[i], 1} : WeightedSum{};
  };
  std::ranges::copy(filled(size, pixel), image.begin());
}

void feather(const Extent& size, Mask& mask) {
  constexpr int kReach = 2;
  Image<float> share(size, [&](std::int64_t i) { return mask[i]; });
  for (const Vec3d& axis : kAxes) {
    share = make_image(size, [&](std::int64_t i) {
      const Vec3d place = place_of(i, size);
      float sum = 0;
      for (int k = -kReach; k <= kReach; ++k)
        sum += share.pixel(place + static_cast<double>(k) * axis);
      return sum / (2 * kReach + 1);
    });
  }
  for (std::int64_t i = 0; i < size.count(); ++i) mask[i] *= share[i] * share[i] * share[i];
}

}  // namespace triptych::morphon
