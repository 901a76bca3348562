#include "algorithms/align/search.hpp"

#include <algorithm>

namespace triptych::align {

std::vector<int> Search::neighbours(int shift) const {
  std::vector<int> all;
  if (shift % shifts > 0) all.push_back(shift - 1);
  if (shift % shifts < shifts - 1) all.push_back(shift + 1);
  if (row_of(shift) > 0) all.push_back(shift - shifts);
  if (row_of(shift) < shifts - 1) all.push_back(shift + shifts);
  return all;
}

Point Search::direction(int sample) const {
  const auto rounded = [](double value) { return std::round(value * 0x1p40) * 0x1p-40; };
  const Point rough = Point{1, 0}.turned(360.0 * sample / ring_samples);
  return {rounded(rough.x), rounded(rough.y)};
}

int Search::max_rings() const {
  constexpr double kRounding = 1e-9;
  const Point pixel = centre_pixel(image);
  const double right = static_cast<double>(image.x - 1) - pixel.x;
  const double below = static_cast<double>(image.y - 1) - pixel.y;
  const double max_radius = std::min(std::min(pixel.x, pixel.y) + centre(0).x,
                                     std::min(right, below) - centre(shift_count() - 1).x);
  return static_cast<int>(std::max(0.0, max_radius + kRounding));
}

Search Search::with_margin() const {
  Search padded = *this;
  while (padded.max_rings() < rings) padded.image = {padded.image.x + 2, padded.image.y + 2};
  return padded;
}

int particle_radius(const Extent& image) {
  return static_cast<int>(std::min(image.x, image.y) * 7 / 16);
}

Point centre_pixel(const Extent& image) {
  return {std::floor(static_cast<double>(image.x) / 2),
          std::floor(static_cast<double>(image.y) / 2)};
}

}  // namespace triptych::align
