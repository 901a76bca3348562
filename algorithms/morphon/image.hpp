// Images in float64, for all that is not timed. Borders clamp.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "backends/cpu/between.hpp"
#include "backends/extent.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::morphon {

inline constexpr std::array<Vec3d, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// The x, y and z of the pixel at `index`, counted from 0.
inline Vec3d place_of(std::int64_t index, const Extent& size) {
  return Vec3<std::int64_t>{index % size.x, index / size.x % size.y, index / size.x / size.y}
      .as<double>();
}

// Linear interpolation. `value(index)` gives a pixel's value, of any type that can be scaled and
// added.
template <class Lookup>
auto interpolate(const Extent& size, const Vec3d& place, const Lookup& value) {
  const cpu::Between<double> x(place.x + 0.5, size.x);
  const cpu::Between<double> y(place.y + 0.5, size.y);
  const cpu::Between<double> z(place.z + 0.5, size.z);
  const auto along = [](const cpu::Between<double>& axis, const auto& at) {
    return (1 - axis.weight) * at(axis.low) + axis.weight * at(axis.high);
  };
  return along(z, [&](std::int64_t slice) {
    return along(y, [&](std::int64_t row) {
      return along(
          x, [&](std::int64_t column) { return value((slice * size.y + row) * size.x + column); });
    });
  });
}

inline double interpolate(const Extent& size, const Vec3d& place, std::span<const float> image) {
  return interpolate(size, place, [&](std::int64_t index) { return image[index]; });
}

template <class Value>
class Image {
 public:
  Image() = default;

  // Fills the image from `value(index)`, which is called from many threads.
  template <class Function>
  Image(const Extent& size, const Function& value) : size_(size), values_(size.count()) {
#pragma omp parallel for
    for (std::int64_t index = 0; index < std::ssize(values_); ++index)
      values_[index] = value(index);
  }

  [[nodiscard]] const Extent& size() const { return size_; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }
  const Value& operator[](std::int64_t index) const { return values_[index]; }

  // The pixel at integer coordinates, clamped to the image.
  [[nodiscard]] const Value& pixel(const Vec3d& place) const {
    const auto clamped = [](double at, std::int64_t side) {
      return std::clamp<std::int64_t>(static_cast<std::int64_t>(at), 0, side - 1);
    };
    const std::int64_t row = clamped(place.z, size_.z) * size_.y + clamped(place.y, size_.y);
    return values_[row * size_.x + clamped(place.x, size_.x)];
  }

  [[nodiscard]] Value at(const Vec3d& place) const {
    return interpolate(size_, place, [this](std::int64_t index) { return values_[index]; });
  }

 private:
  Extent size_;
  std::vector<Value> values_;
};

template <class Function>
auto make_image(const Extent& size, const Function& value) {
  return Image<decltype(value(0))>(size, value);
}

// [z][y][x][dx, dy and perhaps dz]
struct FieldView {
  Extent size;
  int components;
  std::span<const float> values;

  Vec3d operator[](std::int64_t index) const {
    const float* own = &values[index * components];
    return {own[0], own[1], components == 3 ? own[2] : 0};
  }

  // moving(x + d(x))
  [[nodiscard]] double warp(std::span<const float> moving, std::int64_t index) const {
    return interpolate(size, place_of(index, size) + (*this)[index], moving);
  }
};

}  // namespace triptych::morphon
