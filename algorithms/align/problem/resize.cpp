#include "algorithms/align/problem/resize.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace triptych::align {
namespace {

constexpr double kLobes = 3;

double lanczos(double x) {
  if (x == std::round(x)) return x == 0 ? 1 : 0;
  const double angle = std::numbers::pi * x;
  return kLobes * std::sin(angle) * std::sin(angle / kLobes) / (angle * angle);
}

struct Weight {
  std::int64_t pixel;
  double share;
};

// For each new pixel along an axis, the old ones that it sums.
using Filter = std::vector<std::vector<Weight>>;

// The filter widens as the image shrinks, so that nothing aliases.
Filter lanczos_filter(std::int64_t old_side, std::int64_t new_side, double scale) {
  const double width = std::max(1.0, 1 / scale);
  const std::int64_t old_centre = old_side / 2;
  Filter filter(new_side);
  for (std::int64_t pixel = 0; pixel < new_side; ++pixel) {
    const std::int64_t from_centre = pixel - new_side / 2;
    const double at = static_cast<double>(old_centre) + static_cast<double>(from_centre) / scale;
    const auto first = static_cast<std::int64_t>(std::ceil(at - kLobes * width));
    const auto last = static_cast<std::int64_t>(std::floor(at + kLobes * width));
    double total = 0;
    for (std::int64_t old = first; old <= last; ++old) {
      const double share = lanczos((static_cast<double>(old) - at) / width);
      total += share;
      if (old >= 0 && old < old_side && share != 0) filter[pixel].push_back({old, share});
    }
    for (Weight& weight : filter[pixel]) weight.share /= total;
  }
  return filter;
}

// Filters the rows, and stores them as columns. Two calls filter both axes.
std::vector<double> filtered_and_transposed(const std::vector<double>& image, std::int64_t columns,
                                            const Filter& filter) {
  const std::int64_t rows = std::ssize(image) / columns;
  std::vector<double> result;
  result.reserve(filter.size() * rows);
  for (const std::vector<Weight>& weights : filter) {
    for (std::int64_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (const Weight& weight : weights)
        sum += weight.share * image[row * columns + weight.pixel];
      result.push_back(sum);
    }
  }
  return result;
}

double edge_mean(std::span<const float> image, const Extent& size) {
  double sum = 0;
  for (std::int64_t x = 0; x < size.x; ++x) {
    sum += image[x];
    sum += image[(size.y - 1) * size.x + x];
  }
  for (std::int64_t y = 0; y < size.y; ++y) {
    sum += image[y * size.x];
    sum += image[y * size.x + size.x - 1];
  }
  return sum / static_cast<double>(2 * (size.x + size.y));
}

// Maps a pixel of the larger image to the pixel of the smaller image that it repeats.
std::int64_t repeated_pixel(std::int64_t pixel, std::int64_t side, std::int64_t larger) {
  const std::int64_t place = pixel - larger / 2 + side / 2;
  return (place % side + side) % side;
}

}  // namespace

Extent image_size(const Layout& stack) {
  return {stack.extent().x, stack.extent().y};
}

std::int64_t image_count(const Layout& stack) {
  return stack.count() / image_size(stack).count();
}

std::span<const float> image_in(const Array& stack, std::int64_t index) {
  const std::int64_t pixels = image_size(stack.layout()).count();
  return stack.values().subspan(index * pixels, pixels);
}

Array resized(const Array& stack, double scale, const Extent& size, float gain) {
  const Extent old = image_size(stack.layout());
  const Filter across = lanczos_filter(old.x, size.x, scale);
  const Filter down = lanczos_filter(old.y, size.y, scale);
  const std::int64_t count = image_count(stack.layout());
  Array result({.shape = {count, size.y, size.x}, .is_stack = true});
#pragma omp parallel for
  for (std::int64_t index = 0; index < count; ++index) {
    const std::span<const float> image = image_in(stack, index);
    const double background = edge_mean(image, old);
    std::vector<double> values(image.begin(), image.end());
    for (double& value : values) value = gain * (value - background);
    values = filtered_and_transposed(values, old.x, across);
    values = filtered_and_transposed(values, old.y, down);
    std::ranges::copy(values, result.values().subspan(index * size.count()).begin());
  }
  return result;
}

std::vector<std::int64_t> wrapping_sources(const Extent& size, const Extent& larger) {
  std::vector<std::int64_t> sources;
  for (std::int64_t y = 0; y < larger.y; ++y) {
    const std::int64_t row = repeated_pixel(y, size.y, larger.y) * size.x;
    for (std::int64_t x = 0; x < larger.x; ++x)
      sources.push_back(row + repeated_pixel(x, size.x, larger.x));
  }
  return sources;
}

std::vector<float> wrapped_around(std::span<const float> images, const Extent& size,
                                  const Extent& larger) {
  const std::vector<std::int64_t> sources = wrapping_sources(size, larger);
  std::vector<float> result;
  result.reserve(std::ssize(images) / size.count() * larger.count());
  for (; !images.empty(); images = images.subspan(size.count())) {
    for (const std::int64_t source : sources) result.push_back(images[source]);
  }
  return result;
}

}  // namespace triptych::align
