// Equally long pieces of host memory at equal distances, such as the same rows of several images.
#pragma once

#include <cstdint>
#include <span>

namespace triptych {

struct Strips {
  const float* first = nullptr;
  std::int64_t length = 0;
  std::int64_t pitch = 0;  // from the start of one to the start of the next
  std::int64_t count = 1;

  static Strips of(std::span<const float> values) {
    return {.first = values.data(), .length = std::ssize(values), .pitch = std::ssize(values)};
  }

  [[nodiscard]] std::int64_t total() const { return length * count; }
  [[nodiscard]] std::span<const float> operator[](std::int64_t strip) const {
    return {first + strip * pitch, static_cast<std::size_t>(length)};
  }
};

}  // namespace triptych
