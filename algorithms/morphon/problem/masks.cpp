#include "algorithms/morphon/problem/masks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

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
  return most != counts.end() && most->second >= std::max<std::int64_t>(size.y * size.z / 10, 8)
             ? most->first
             : NAN;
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

// The outline of the constant region around an image.
struct Outline {
  Flags outside;
  std::int64_t inside = 0;      // pixels
  std::int64_t in_hollows = 0;  // outside, and reached along only one of the axes

  Outline(const Extent& size, std::span<const float> image) {
    const float value = border_value(size, image);
    outside = reached_from_border(size, image, value, 0);
    const Flags along_columns = reached_from_border(size, image, value, 1);
    for (std::size_t i = 0; i < outside.size(); ++i) {
      if (outside[i] != along_columns[i]) ++in_hollows;
      outside[i] = outside[i] || along_columns[i];
      if (!outside[i]) ++inside;
    }
  }

  // Whether over 1 % of the image is outside.
  [[nodiscard]] bool exists() const { return 100 * inside < 99 * std::ssize(outside); }
  // Few enough pixels to be the image's own values by chance.
  [[nodiscard]] bool is_negligible(std::int64_t pixels) const { return 500 * pixels < inside; }
  [[nodiscard]] bool is_convex() const { return is_negligible(in_hollows); }

  [[nodiscard]] bool is_like(const Outline& other) const {
    return is_negligible(std::inner_product(outside.begin(), outside.end(), other.outside.begin(),
                                            std::int64_t{0}, std::plus{}, std::not_equal_to{}));
  }

  [[nodiscard]] bool reaches_edge(const Extent& size) const {
    for (std::int64_t i = 0; i < size.count(); ++i) {
      const std::int64_t x = i % size.x;
      const std::int64_t y = i / size.x % size.y;
      if (!outside[i] && std::min({x, y, size.x - 1 - x, size.y - 1 - y}) <= 1) return true;
    }
    return false;
  }

  // A flat shape would have nothing left to register by.
  [[nodiscard]] bool holds_texture(std::span<const float> image) const {
    std::int64_t changes = 0;
    for (std::size_t i = 1; i < image.size(); ++i) {
      if (!outside[i] && image[i] != image[i - 1]) ++changes;
    }
    return 2 * changes > inside;
  }
};

bool is_field_of_view(const Outline& outline, const Extent& size, std::span<const float> image,
                      std::span<const float> other) {
  if (!outline.holds_texture(image)) return false;
  if (outline.is_convex() && outline.reaches_edge(size)) return true;
  if (other.empty()) return false;
  const Outline others(size, other);
  return others.exists() ? outline.is_like(others) : outline.is_convex();
}

// Widens the padding by a pixel within each slice, since resampling leaves a rim that is part
// padding.
Flags widened(const Extent& size, const Flags& outside) {
  Flags wider = outside;
  for (std::int64_t i = 0; i < size.count(); ++i) {
    const auto spread_along = [&](std::int64_t place, std::int64_t side, std::int64_t stride) {
      if (place > 0) wider[i - stride] = true;
      if (place + 1 < side) wider[i + stride] = true;
    };
    if (!outside[i]) continue;
    spread_along(i % size.x, size.x, 1);
    spread_along(i / size.x % size.y, size.y, size.x);
  }
  return wider;
}

// Flags the padding. Empty if there is none.
Flags padding_of(const Extent& size, std::span<const float> image, std::span<const float> other,
                 Surround surround) {
  if (surround == Surround::background) return {};
  const Outline outline(size, image);
  if (!outline.exists() || outline.inside == 0) return {};
  const bool is_padding =
      surround == Surround::padding || is_field_of_view(outline, size, image, other);
  return is_padding ? widened(size, outline.outside) : Flags{};
}

// A sum over unmasked pixels.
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

Mask find_mask(const Extent& size, std::span<const float> image, std::span<const float> other,
               Surround surround) {
  const Flags outside = padding_of(size, image, other, surround);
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
