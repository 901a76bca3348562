// Which frames of a sequence its noise may be measured in.
#pragma once

#include "algorithms/motion/problem/noise.hpp"

namespace triptych::motion {

struct FrameStats {
  double detail = 0;    // the deviation of the finest detail in the noisy patches
  double patches = 0;   // how many have noise
  double contrast = 0;  // the mean distance of those patches' values from their mean
};

// Finds the frames whose noise is typical of the frames that show the scene. A wholly or partly
// dropped frame has fewer noisy patches, and a dark or garbled one has a different level of detail.
class UsualFrames {
 public:
  UsualFrames(ReadFrame read, std::int64_t frames, const Extent& size);

  // The first typical frame from `index` on, in steps of 1 or −1.
  [[nodiscard]] std::optional<std::int64_t> first_from(std::int64_t index, int step) const;
  // A typical frame near the middle, or the middle frame if no frame has noise.
  [[nodiscard]] std::int64_t near_middle() const;

 private:
  [[nodiscard]] FrameStats stats_at(std::int64_t index) const;
  [[nodiscard]] std::vector<FrameStats> sample() const;

  ReadFrame read_;
  std::int64_t frames_;
  Extent size_;
  FrameStats usual_;
};

}  // namespace triptych::motion
