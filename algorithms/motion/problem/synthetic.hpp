// A noisy slice of the CT phantom, with a wire that moves across it, and how well that is filtered.
#pragma once

#include "algorithms/motion/problem/task.hpp"

namespace triptych::motion {

// The quality figures, all of the last frame.
inline constexpr const char* kPsnr = "psnr";                   // in dB, against the clean frame
inline constexpr const char* kWireContrast = "wire_contrast";  // the share that is kept
inline constexpr const char* kGhost = "ghost";  // the share left at the wire's previous position

// The phantom's densest part: 1, or in whole numbers 255.
inline double white_of(const Options& options) {
  return options.is_integer() ? 255 : 1;
}

class Scene {
 public:
  explicit Scene(const Task& task);

  [[nodiscard]] Array frames() const;
  [[nodiscard]] std::map<std::string, double> score(std::span<const float> last_frame) const;

 private:
  [[nodiscard]] bool has_wire(std::int64_t pixel, std::int64_t frame) const;
  // The noise-free value: from 0 to 1, and higher on the wire.
  [[nodiscard]] double clean(std::int64_t pixel, std::int64_t frame) const;

  Options options_;
  std::int64_t frames_;
  std::uint64_t seed_;
  Array slice_;
};

}  // namespace triptych::motion
