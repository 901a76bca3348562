// A small picture that the host draws: light, rings and lettering.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "backends/extent.hpp"

namespace triptych::live {

using Colour = std::array<float, 3>;

// Its origin is the upper left corner, and whatever falls outside is dropped.
class Canvas {
 public:
  static constexpr int kLineHeight = 16;

  explicit Canvas(const Extent& size) : size_(size), planes_(3 * size.count()) {}

  // [red, green, blue][y][x]
  [[nodiscard]] std::span<const float> planes() const { return planes_; }

  void set(std::int64_t x, std::int64_t y, const Colour& colour);
  void ring(double x, double y, double radius, const Colour& colour);
  // Draws the text in capital letters.
  void write(int x, int y, std::string_view text, const Colour& colour);

 private:
  Extent size_;
  std::vector<float> planes_;
};

}  // namespace triptych::live
