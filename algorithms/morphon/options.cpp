#include "algorithms/morphon/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace triptych::morphon {
namespace {

using Ratio = Vec3<int>;

Extent divided(const Extent& size, Ratio ratio) {
  return {ceil_div(size.x, ratio.x), ceil_div(size.y, ratio.y), ceil_div(size.z, ratio.z)};
}

// 2 for each axis that the next level halves, and otherwise 1. Of the axes that can keep 16 pixels,
// the one with the shortest pixels leads. Any other is halved too if its pixels are about as short
// or shorter, and it can keep 8.
Ratio next_halving(const Extent& size, Vec3d pixel) {
  constexpr double kAboutAsShort = 1.5;
  const Extent half = divided(size, {2, 2, 2});
  const std::array sides{half.x, half.y, half.z};
  double shortest = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    if (sides.at(axis) >= 16) shortest = std::min(shortest, pixel[axis]);
  }
  const auto ratio = [&](int axis) {
    return sides.at(axis) >= 8 && pixel[axis] < kAboutAsShort * shortest ? 2 : 1;
  };
  return std::isinf(shortest) ? Ratio{1, 1, 1} : Ratio{ratio(0), ratio(1), ratio(2)};
}

// Each level's ratio to level 0.
std::vector<Ratio> ratios_of(const Options& options) {
  std::vector<Ratio> ratios{{1, 1, 1}};
  while (true) {
    const Ratio last = ratios.back();
    const Ratio step =
        next_halving(divided(options.size, last), last.as<double>() * options.spacing);
    if (step.x * step.y * step.z == 1) return ratios;
    ratios.push_back(last * step);
  }
}

}  // namespace

int Options::most_levels() const {
  return static_cast<int>(ratios_of(*this).size());
}

Vec3<int> Options::ratio(int fine_level, int coarse_level) const {
  const std::vector<Ratio> ratios = ratios_of(*this);
  return ratios.at(coarse_level) / ratios.at(fine_level);
}

Extent Options::size_at(int level) const {
  return divided(size, ratio(0, level));
}

Vec3d Options::sigma_shares(int level) const {
  const Vec3d pixel = ratio(0, level).as<double>() * spacing;
  std::array lengths{pixel.x, pixel.y, pixel.z};
  std::ranges::sort(lengths);
  const double usual = dimensions() == 3 ? lengths[1] : std::min(pixel.x, pixel.y);
  const auto share = [&](double length) { return length < 1.1 * usual ? 1 : usual / length; };
  return {share(pixel.x), share(pixel.y), share(pixel.z)};
}

}  // namespace triptych::morphon
