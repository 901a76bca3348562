#include "algorithms/ct/scan/skipped_views.hpp"

#include <algorithm>

namespace triptych::ct {
namespace {

// A step from one view to the next is compared with this many on each side.
constexpr std::int64_t kStepsAround = 3;
constexpr std::int64_t kViewsAround = kStepsAround + 1;

// `steps` holds each view's distance from the previous one.
bool image_jumps(std::span<const double> steps, std::int64_t view, double negligible) {
  const double before = std::ranges::max(steps.subspan(view - kStepsAround, kStepsAround));
  const double after = std::ranges::max(steps.subspan(view + 1, kStepsAround));
  return is_jump(steps[view], std::max(before, after), negligible);
}

// How much the image's motion over the steps before `view` differs from that over the steps after
// it. The step into `view` itself has no part in this.
double change_of_motion(const Sinogram& sinogram, std::int64_t view) {
  const std::span<const float> earliest = sinogram.view(view - kViewsAround);
  const std::span<const float> before = sinogram.view(view - 1);
  const std::span<const float> after = sinogram.view(view);
  const std::span<const float> latest = sinogram.view(view + kStepsAround);
  double squares = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const double change = (latest[i] - after[i]) - (before[i] - earliest[i]);
    squares += change * change;
  }
  return squares;
}

// The image also jumps if a pixel fails or the beam's profile changes, but then moves on as before.
bool motion_jumps(const Sinogram& sinogram, std::int64_t view) {
  constexpr double kMaxRatio = 2;
  const double before = change_of_motion(sinogram, view - kViewsAround);
  const double after = change_of_motion(sinogram, view + kViewsAround);
  return change_of_motion(sinogram, view) > kMaxRatio * std::max(before, after);
}

}  // namespace

bool is_jump(double step, double usual, double negligible) {
  // Distances grow as the square of the angle, so this is a step of 2.5 times the usual angle.
  constexpr double kMaxRatio = 6;
  return step > kMaxRatio * usual + negligible;
}

std::optional<std::int64_t> find_view_after_gap(const Sinogram& sinogram, double negligible) {
  std::vector<double> steps(sinogram.views());
  for (std::int64_t view = 1; view < sinogram.views(); ++view) {
    steps[view] = sinogram.distance(view - 1, view);
  }
  const std::int64_t margin = 2 * kViewsAround;
  for (std::int64_t view = margin; view + margin <= sinogram.views(); ++view) {
    if (image_jumps(steps, view, negligible) && motion_jumps(sinogram, view)) return view;
  }
  return std::nullopt;
}

}  // namespace triptych::ct
