// A strided view: equally long pieces of an array, such as the same rows of several images.
#pragma once

#include <cstdint>
#include <span>

#include "backends/array_view.hpp"

namespace triptych {

struct Strips {
  ArrayView<const float> values;  // from the start of the first strip on
  std::int64_t length = 0;
  std::int64_t pitch = 0;  // from the start of one to the start of the next
  std::int64_t count = 1;

  static Strips of(ArrayView<const float> values) {
    return {.values = values, .length = std::ssize(values), .pitch = std::ssize(values)};
  }

  [[nodiscard]] std::int64_t total() const { return length * count; }
  [[nodiscard]] ArrayView<const float> view(std::int64_t strip) const {
    return values.subspan(strip * pitch, length);
  }
  // For strips in host memory. Before a parallel loop, which must not throw, call require_host().
  [[nodiscard]] std::span<const float> operator[](std::int64_t strip) const { return view(strip); }
  void require_host() const { static_cast<void>(values.host()); }
};

}  // namespace triptych
