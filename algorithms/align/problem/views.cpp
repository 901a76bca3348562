#include "algorithms/align/problem/views.hpp"

#include "algorithms/align/problem/task.hpp"

namespace triptych::align {

std::vector<View> spiral_views(const Settings& settings) {
  constexpr double kGoldenDegrees = 360 * (2 - std::numbers::phi);
  const auto count = static_cast<int>(settings.integer("reference-count"));
  const int hemispheres = settings.has(kParticles) && !settings.is_on("mirror") ? 2 : 1;
  std::vector<View> views;
  for (int i = 0; i < count; ++i) {
    const double height = 1 - hemispheres * (i + 0.5) / count;
    const double width = std::sqrt(1 - height * height);
    const Point round = Point{1, 0}.turned(kGoldenDegrees * i);
    views.push_back({.x = {height * round.x, height * round.y, -width},
                     .y = {-round.y, round.x, 0},
                     .beam = {width * round.x, width * round.y, height}});
  }
  return views;
}

RelionPose relion_pose(const View& view) {
  return {.rot = std::atan2(view.beam.y, view.beam.x) / kRadiansPerDegree,
          .tilt = std::acos(view.beam.z) / kRadiansPerDegree};
}

// RELION shifts before it rotates, and turns the other way. The opposite view is flipped in y, and
// half a turn makes that a flip of x.
RelionPose relion_pose(const Pose& pose, const RelionPose& reference) {
  const auto wrapped = [](double degrees) { return std::remainder(degrees, 360); };
  const Point centre = pose.in_particle({-reference.origin.x, -reference.origin.y});
  const Point origin{0 - centre.x, 0 - centre.y};
  if (!pose.mirror) {
    return {wrapped(reference.rot), reference.tilt, wrapped(reference.psi - pose.angle), origin};
  }
  return {wrapped(reference.rot + 180), 180 - reference.tilt,
          wrapped(180 - reference.psi - pose.angle), origin};
}

}  // namespace triptych::align
