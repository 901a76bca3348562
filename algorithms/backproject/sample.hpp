// The definition of a detector image's sample, in float64.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/ct/geometry.hpp"

namespace triptych::backproject {

// By how much a kernel's float32 may misplace a sample, with room for a dozen roundings.
inline double rounding_in_pixels(const Extent& detector) {
  return 0x1p-20 * static_cast<double>(std::max(detector.x, detector.y));
}

// Where the ray through a point meets the detector. Pixel j spans j to j + 1.
struct Spot {
  double u = 0;
  double v = 0;
  double t = 0;  // the point's fraction of the way from source to detector

  // From (u · t, v · t, t).
  explicit Spot(Vec3d projected)
      : u(projected.x / projected.z), v(projected.y / projected.z), t(projected.z) {}
  Spot(const ct::View& view, const Extent& detector, Vec3d point_mm)
      : Spot(view.project(point_mm, detector)) {}

  // Whether the spot is on the detector, extended by `overhang` rows and by `margin` pixels all
  // round.
  [[nodiscard]] bool is_on(const Extent& detector, double overhang, double margin = 0) const {
    const auto is_within = [](double place, std::int64_t side, double beyond) {
      return place >= -beyond && place <= static_cast<double>(side) + beyond;
    };
    return t > 0 && is_within(u, detector.x, margin) && is_within(v, detector.y, overhang + margin);
  }
};

// The four pixels around a spot, clamped to the detector.
class Patch {
 public:
  template <class PixelAt>
  Patch(const Spot& spot, const Extent& detector, const PixelAt& pixel_at)
      : across_(spot.u - 0.5 - std::floor(spot.u - 0.5)),
        down_(spot.v - 0.5 - std::floor(spot.v - 0.5)) {
    for (int corner = 0; corner < 4; ++corner) {
      const std::int64_t column = std::llround(std::floor(spot.u - 0.5)) + corner % 2;
      const std::int64_t row = std::llround(std::floor(spot.v - 0.5)) + corner / 2;
      pixels_.at(corner) = pixel_at(std::clamp<std::int64_t>(column, 0, detector.x - 1),
                                    std::clamp<std::int64_t>(row, 0, detector.y - 1));
    }
  }

  [[nodiscard]] double linear() const {
    return std::lerp(std::lerp(pixels_[0], pixels_[1], across_),
                     std::lerp(pixels_[2], pixels_[3], across_), down_);
  }

  // The pixel nearest to the spot after a small shift.
  [[nodiscard]] double nearest(double shift_u, double shift_v) const {
    return pixels_.at((across_ + shift_u < 0.5 ? 0 : 1) + (down_ + shift_v < 0.5 ? 0 : 2));
  }

 private:
  double across_;
  double down_;
  std::array<double, 4> pixels_{};
};

}  // namespace triptych::backproject
