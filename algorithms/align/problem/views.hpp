// The directions that references are seen from, and poses as RELION states them.
#pragma once

#include <vector>

#include "algorithms/align/pose.hpp"
#include "algorithms/common/settings.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::align {

// Three orthonormal axes.
struct View {
  Vec3d x;
  Vec3d y;
  Vec3d beam;
};

// The views of the references that a problem with these settings projects: a Fibonacci spiral over
// one hemisphere, since the other shows the mirror images. It covers the whole sphere where the
// user's particles may not be mirrored.
std::vector<View> spiral_views(const Settings& settings);

// Euler angles in degrees, about z, y and z, and the shift in pixels that centres the image.
struct RelionPose {
  double rot = 0;
  double tilt = 0;
  double psi = 0;
  Point origin;
};

// The pose of one of the spiral's views.
RelionPose relion_pose(const View& view);
// The pose of a particle that `pose` lays onto the reference. A mirror image is the opposite view.
RelionPose relion_pose(const Pose& pose, const RelionPose& reference);

}  // namespace triptych::align
