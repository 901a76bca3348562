// Which frames of a sequence its noise may be measured in.
#pragma once

#include "algorithms/motion/problem/noise.hpp"

namespace triptych::motion {

struct Grain {
  double detail = 0;    // the deviation of the finest, where there is noise
  double patches = 0;   // how many have noise
  double contrast = 0;  // the mean distance of those patches' values from their mean
};

// Those that are as noisy as most that show the scene. One that was dropped, in whole or in part,
// has fewer noisy patches, and one that is dark or garbled has another level of detail.
class UsualFrames {
 public:
  UsualFrames(ReadFrame read, std::int64_t frames, const Extent& size);

  // The first from `index` on, in steps of 1 or −1.
  [[nodiscard]] std::optional<std::int64_t> first_from(std::int64_t index, int step) const;
  // The middle frame itself, if none has noise.
  [[nodiscard]] std::int64_t near_middle() const;

 private:
  [[nodiscard]] Grain grain_at(std::int64_t index) const;
  [[nodiscard]] std::vector<Grain> sample() const;

  ReadFrame read_;
  std::int64_t frames_;
  Extent size_;
  Grain usual_;
};

}  // namespace triptych::motion
