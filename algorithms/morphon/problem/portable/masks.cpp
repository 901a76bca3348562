#include "algorithms/morphon/problem/portable/masks.hpp"

#include <cmath>

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/portable/outline.hpp"
#include "backends/support/portable.hpp"
#include "backends/values.hpp"

namespace triptych::morphon {
namespace {

bool is_field_of_view(const Outline& outline, ArrayView<const float> other) {
  if (!outline.holds_texture()) return false;
  if (outline.is_convex() && outline.at_edge > 0) return true;
  if (other.empty()) return false;
  const Outline others = outline_of(outline.size, other);
  return others.exists() ? are_alike(outline, others) : outline.is_convex();
}

// Not 0 for the padding. Empty if there is none.
Storage<std::uint8_t> padding_of(const Extent& size, ArrayView<const float> image,
                                 ArrayView<const float> other, Surround surround) {
  if (surround == Surround::background) return {};
  const Outline outline = outline_of(size, image);
  if (!outline.exists() || outline.inside == 0) return {};
  if (surround != Surround::padding && !is_field_of_view(outline, other)) return {};
  return outline.outside;
}

// Resampling leaves a rim that is part padding, so a pixel's neighbours in its slice count too.
TRIPTYCH_HOST_DEVICE bool touches(const ImageView<std::uint8_t>& padding, std::int64_t pixel) {
  const Vec3d place = place_of(pixel, padding.size);
  const auto is_padding = [&](double x, double y) {
    return padding.pixel(place + Vec3d{x, y, 0}) != 0;
  };
  return is_padding(0, 0) || is_padding(-1, 0) || is_padding(1, 0) || is_padding(0, -1) ||
         is_padding(0, 1);
}

// A sum over unmasked pixels.
struct WeightedSum {
  double sum = 0;
  double weight = 0;
};

struct UnmaskedPixels {
  Extent size;
  const float* image;
  const float* mask;

  TRIPTYCH_HOST_DEVICE WeightedSum operator[](std::int64_t pixel) const {
    return mask[pixel] > 0 ? WeightedSum{image[pixel], 1} : WeightedSum{};
  }
};

// The sums over blocks of two pixels a side.
template <class Pixels>
Image<WeightedSum> block_sums(Memory memory, Pixels pixels) {
  const Extent size = pixels.size;
  const Extent half{ceil_div(size.x, 2), ceil_div(size.y, 2), ceil_div(size.z, 2)};
  const auto sum_block = [=] TRIPTYCH_HOST_DEVICE(std::int64_t block) {
    const Vec3<std::int64_t> first = (2 * place_of(block, half)).as<std::int64_t>();
    WeightedSum all;
    for (std::int64_t z = first.z; z < std::min(first.z + 2, size.z); ++z) {
      for (std::int64_t y = first.y; y < std::min(first.y + 2, size.y); ++y) {
        for (std::int64_t x = first.x; x < std::min(first.x + 2, size.x); ++x) {
          const WeightedSum own = pixels[(z * size.y + y) * size.x + x];
          all = {all.sum + own.sum, all.weight + own.weight};
        }
      }
    }
    return all;
  };
  return {half, tabulate<WeightedSum>(memory, half.count(), sum_block)};
}

// Means over ever coarser blocks reach into every hole, and are interpolated back into it.
template <class Pixels>
Image<float> filled(Memory memory, Pixels pixels) {
  const Extent size = pixels.size;
  Image<float> of_blocks;
  if (size.count() > 1) of_blocks = filled(memory, block_sums(memory, pixels).view());
  const ImageView<float> coarse = of_blocks.view();
  const auto fill_pixel = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    const WeightedSum own = pixels[i];
    if (own.weight > 0) return static_cast<float>(own.sum / own.weight);
    if (coarse.values == nullptr) return 0.0F;
    const Vec3d place = 0.5 * place_of(i, size) - Vec3d{0.25, 0.25, 0.25};
    return static_cast<float>(interpolate(coarse.size, place, coarse));
  };
  return {size, tabulate<float>(memory, size.count(), fill_pixel)};
}

Mask averaged_along(const Extent& size, const Mask& mask, Vec3d axis) {
  constexpr int kReach = 2;
  const ImageView<float> shares{size, mask.data()};
  return tabulate<float>(mask.memory(), size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    const Vec3d place = place_of(i, size);
    float sum = 0;
    for (int k = -kReach; k <= kReach; ++k)
      sum += shares.pixel(place + static_cast<double>(k) * axis);
    return sum / (2 * kReach + 1);
  });
}

}  // namespace

Mask find_mask(const Extent& size, ArrayView<const float> image, ArrayView<const float> other,
               Surround surround) {
  const Storage<std::uint8_t> outside = padding_of(size, image, other, surround);
  if (outside.empty() && !std::isnan(range_of_values(image).sum_of_squares)) return {};
  const ImageView<std::uint8_t> padding{size, outside.data()};
  const float* const pixels = image.data();
  return tabulate<float>(image.memory(), size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    const bool is_padding = padding.values != nullptr && touches(padding, i);
    return is_padding || std::isnan(pixels[i]) ? 0.0F : 1.0F;
  });
}

void fill_masked(const Extent& size, const Mask& mask, ArrayView<float> image) {
  const Image<float> whole =
      filled(image.memory(), UnmaskedPixels{size, image.data(), mask.data()});
  copy_values({whole.view().values, image.size(), image.memory()}, image);
}

void feather(const Extent& size, const Mask& mask, ArrayView<float> faded) {
  Mask nearby = mask;
  for (const Vec3d& axis : kAxes) nearby = averaged_along(size, nearby, axis);
  const float* const own = mask.data();
  const float* const share = nearby.data();
  float* const target = faded.data();
  for_each_index(mask.memory(), size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    target[i] = own[i] * (share[i] * share[i] * share[i]);
  });
}

Mask full_mask(const Extent& size, Memory memory) {
  const auto shown = [] TRIPTYCH_HOST_DEVICE(std::int64_t /*pixel*/) { return 1.0F; };
  return tabulate<float>(memory, size.count(), shown);
}

double shown_pixels(ArrayView<const float> mask) {
  const float* const shares = mask.data();
  const auto share_of = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) { return shares[i]; };
  return sum_over<double>(mask.memory(), std::ssize(mask), share_of);
}

double shown_in_both(const Mask& one, const Mask& other) {
  const float* const first = one.data();
  const float* const second = other.data();
  const auto share_of = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) { return first[i] * second[i]; };
  return sum_over<double>(one.memory(), std::ssize(one.view()), share_of);
}

}  // namespace triptych::morphon
