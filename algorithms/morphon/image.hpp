// Images in float64, for all that is not timed. Borders clamp.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "backends/cpu/between.hpp"
#include "backends/extent.hpp"
#include "backends/support/storage.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::morphon {

inline constexpr std::array<Vec3d, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// The x, y and z of the pixel at `index`, counted from 0.
TRIPTYCH_HOST_DEVICE inline Vec3d place_of(std::int64_t index, const Extent& size) {
  const std::int64_t row = index / size.x;
  const std::int64_t slice = size.z == 1 ? 0 : row / size.y;
  return Vec3<std::int64_t>{index - row * size.x, row - slice * size.y, slice}.as<double>();
}

TRIPTYCH_HOST_DEVICE inline Vec3d last_place(const Extent& size) {
  return Vec3<std::int64_t>{size.x - 1, size.y - 1, size.z - 1}.as<double>();
}

// Linear interpolation. `pixels[index]` gives a value of any type that can be scaled and added.
template <class Lookup>
TRIPTYCH_HOST_DEVICE auto interpolate(const Extent& size, const Vec3d& place,
                                      const Lookup& pixels) {
  const cpu::Between<double> x(place.x + 0.5, size.x);
  const cpu::Between<double> y(place.y + 0.5, size.y);
  const cpu::Between<double> z(place.z + 0.5, size.z);
  const auto in_row = [&](std::int64_t slice, std::int64_t row) {
    const std::int64_t first = (slice * size.y + row) * size.x;
    return (1 - x.weight) * pixels[first + x.low] + x.weight * pixels[first + x.high];
  };
  const auto in_slice = [&](std::int64_t slice) {
    return (1 - y.weight) * in_row(slice, y.low) + y.weight * in_row(slice, y.high);
  };
  if (size.z == 1) return in_slice(0);
  return (1 - z.weight) * in_slice(z.low) + z.weight * in_slice(z.high);
}

// Refers to an image's values, and can be passed to a device.
template <class Value>
struct ImageView {
  Extent size;
  const Value* values;

  TRIPTYCH_HOST_DEVICE const Value& operator[](std::int64_t index) const { return values[index]; }

  // The pixel at integer coordinates, clamped to the image.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE const Value& pixel(const Vec3d& place) const {
    const auto clamped = [](double at, std::int64_t side) {
      return std::clamp<std::int64_t>(static_cast<std::int64_t>(at), 0, side - 1);
    };
    const std::int64_t row = clamped(place.z, size.z) * size.y + clamped(place.y, size.y);
    return values[row * size.x + clamped(place.x, size.x)];
  }
};

template <class Value>
class Image {
 public:
  Image() = default;
  Image(const Extent& size, Storage<Value> values) : size_(size), values_(std::move(values)) {}

  // Fills an image on the host from `value(index)`, which is called from many threads.
  template <std::invocable<std::int64_t> Function>
  Image(const Extent& size, const Function& value)
      : size_(size), values_(size.count(), Memory::host) {
    const std::int64_t count = size.count();
#pragma omp parallel for if (count > 2048)
    for (std::int64_t index = 0; index < count; ++index) values_.data()[index] = value(index);
  }

  [[nodiscard]] const Extent& size() const { return size_; }
  [[nodiscard]] Memory memory() const { return values_.memory(); }
  [[nodiscard]] ImageView<Value> view() const { return {size_, values_.data()}; }
  [[nodiscard]] Image on_host() const {
    return memory() == Memory::host ? *this : Image(size_, {values_.view(), Memory::host});
  }

  // These are for an image on the host.
  [[nodiscard]] std::span<const Value> values() const { return values_.view(); }
  const Value& operator[](std::int64_t index) const { return view()[index]; }
  [[nodiscard]] const Value& pixel(const Vec3d& place) const { return view().pixel(place); }
  [[nodiscard]] Value at(const Vec3d& place) const { return interpolate(size_, place, view()); }

 private:
  Extent size_;
  Storage<Value> values_;
};

template <class Function>
auto make_image(const Extent& size, const Function& value) {
  return Image<decltype(value(0))>(size, value);
}

// [z][y][x][dx, dy and perhaps dz]
struct FieldView {
  Extent size;
  int components;
  const float* values;

  TRIPTYCH_HOST_DEVICE Vec3d operator[](std::int64_t index) const {
    const float* own = &values[index * components];
    return {own[0], own[1], components == 3 ? own[2] : 0};
  }
  // x + d(x)
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Vec3d target_of(std::int64_t index) const {
    return place_of(index, size) + (*this)[index];
  }
  // moving(x + d(x))
  [[nodiscard]] TRIPTYCH_HOST_DEVICE double warp(const float* moving, std::int64_t index) const {
    return interpolate(size, target_of(index), moving);
  }
};

}  // namespace triptych::morphon
