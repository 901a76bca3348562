#include "algorithms/motion/problem/temporal_noise.hpp"

#include <cmath>

#include <Eigen/Cholesky>

namespace triptych::motion {
namespace {

constexpr std::int64_t kMaxShift = 8;
constexpr std::int64_t kSurround = 8;  // the width of the ring around a patch

// Two frames, with `other` shifted by whole pixels.
struct FramePair {
  FrameView frame;
  FrameView other;
  std::int64_t shift_x = 0;
  std::int64_t shift_y = 0;

  [[nodiscard]] bool has(std::int64_t x, std::int64_t y) const {
    return frame.has(x, y) && other.has(x + shift_x, y + shift_y);
  }
  [[nodiscard]] bool has_neighbours(std::int64_t x, std::int64_t y) const {
    return has(x - 1, y - 1) && has(x + 1, y + 1);
  }
  [[nodiscard]] double difference(std::int64_t x, std::int64_t y) const {
    return frame(x, y) - other(x + shift_x, y + shift_y);
  }
  [[nodiscard]] double sum(std::int64_t x, std::int64_t y) const {
    return frame(x, y) + other(x + shift_x, y + shift_y);
  }
  // How the difference responds to flicker, and to a small shift along either axis.
  [[nodiscard]] Eigen::Vector3d slopes(std::int64_t x, std::int64_t y) const {
    return {1, sum(x + 1, y) - sum(x - 1, y), sum(x, y + 1) - sum(x, y - 1)};
  }
};

// The variance of the difference around the patch. The patch's own pixels are left out, or the best
// of many shifts would also match some of their noise.
double mismatch_around(const FramePair& pair, const Patch& patch) {
  const Patch ring = patch.grown(kSurround);
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::int64_t y = ring.top; y < ring.bottom; y += 2) {
    for (std::int64_t x = ring.left; x < ring.right; x += 2) {
      if (patch.has(x, y) || !pair.has(x, y)) continue;
      const double difference = pair.difference(x, y);
      ++count;
      sum += difference;
      squares += difference * difference;
    }
  }
  constexpr double kMinPixels = 32;
  return count < kMinPixels ? INFINITY : (squares - sum * sum / count) / (count - 1);
}

FramePair match_blocks(FramePair pair, const Patch& patch) {
  FramePair best = pair;
  double least = mismatch_around(pair, patch);
  for (pair.shift_y = -kMaxShift; pair.shift_y <= kMaxShift; ++pair.shift_y) {
    for (pair.shift_x = -kMaxShift; pair.shift_x <= kMaxShift; ++pair.shift_x) {
      const double mismatch = mismatch_around(pair, patch);
      if (mismatch >= least) continue;
      least = mismatch;
      best = pair;
    }
  }
  return best;
}

// Fits flicker and a subpixel shift, by the Lucas-Kanade method.
Eigen::Vector3d fit_small_motion(const FramePair& pair, const Patch& window) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d right_side = Eigen::Vector3d::Zero();
  for (std::int64_t y = window.top; y < window.bottom; ++y) {
    for (std::int64_t x = window.left; x < window.right; ++x) {
      if (!pair.has_neighbours(x, y)) continue;
      const Eigen::Vector3d slopes = pair.slopes(x, y);
      normal += slopes * slopes.transpose();
      right_side += slopes * pair.difference(x, y);
    }
  }
  return normal.ldlt().solve(right_side);
}

// The variance of one frame's noise: half that of the motion-compensated difference.
double variance_left(const FramePair& pair, const Patch& patch) {
  const Eigen::Vector3d motion = fit_small_motion(pair, patch.grown(kSurround));
  double count = 0;
  double squares = 0;
  for (std::int64_t y = patch.top; y < patch.bottom; ++y) {
    for (std::int64_t x = patch.left; x < patch.right; ++x) {
      if (!pair.has_neighbours(x, y)) continue;
      const double left = pair.difference(x, y) - motion.dot(pair.slopes(x, y));
      ++count;
      squares += left * left;
    }
  }
  return count == 0 ? 0 : squares / count / 2;
}

}  // namespace

std::optional<double> noise_between(const FrameView& frame, const FrameView& other) {
  std::vector<double> variances;
  for (const Patch& patch : noisy_patches(frame)) {
    const double variance = variance_left(match_blocks({frame, other}, patch), patch);
    if (variance > 0) variances.push_back(variance);
  }
  return typical_deviation(variances);
}

}  // namespace triptych::motion
