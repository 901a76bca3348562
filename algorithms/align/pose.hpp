// How a particle is laid onto its reference. Points are in pixels from the centre pixel, which is
// floor(N / 2), with y the row.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace triptych::align {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

struct Point {
  double x = 0;
  double y = 0;

  // Rotates from +x towards +y.
  [[nodiscard]] Point turned(double degrees) const {
    const double cosine = std::cos(degrees * kRadiansPerDegree);
    const double sine = std::sin(degrees * kRadiansPerDegree);
    return {x * cosine - y * sine, x * sine + y * cosine};
  }
};

// Rotate, shift, and then mirror x, as SPIDER does.
struct Pose {
  bool mirror = false;
  double angle = 0;  // in degrees, from 0 to 360
  Point shift;

  // The pose for rings that were centred at `centre` and matched at `turn` degrees. Mirrored rings
  // run backwards, which flips y, and half a turn makes that a flip of x.
  static Pose of_rings(bool mirror, Point centre, double turn) {
    const double angle = std::fmod((mirror ? 180 - turn : turn) + 720, 360);
    const Point back = centre.turned(-angle);
    return {mirror, angle, {0 - back.x, 0 - back.y}};
  }
  [[nodiscard]] Point centre() const { return in_particle({0, 0}); }
  [[nodiscard]] double turn() const { return mirror ? 180 - angle : angle; }

  [[nodiscard]] Point in_particle(Point in_reference) const {
    const double x = mirror ? -in_reference.x : in_reference.x;
    return Point{x - shift.x, in_reference.y - shift.y}.turned(angle);
  }

  [[nodiscard]] Point in_reference(Point in_particle) const {
    const Point back = in_particle.turned(-angle);
    return {(mirror ? -1 : 1) * (back.x + shift.x), back.y + shift.y};
  }
};

struct Match {
  std::int64_t reference = 0;
  Pose pose;
  double score = 0;  // a correlation coefficient
};

}  // namespace triptych::align
