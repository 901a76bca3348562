// A multi-scale motion filter, which takes the noise out of a sequence and leaves what moves sharp.
// Keck (2009) names its stages and times them; their definition is this project's.
#pragma once

#include "algorithms/engine.hpp"
#include "algorithms/motion/schedule.hpp"

namespace triptych::motion {

inline constexpr std::int64_t kMaxSide = 16384;
// The largest magnitude in a frame under integer arithmetic. Sums of 256 times this fit 32 bits
// with room to spare.
inline constexpr float kLargestInteger = 0x1p22F;
inline constexpr double kMinNoise = 1e-30;  // other than 0
inline constexpr double kMaxNoise = 1e30;

// Relative to the largest value. A rounding error of 2⁻²⁴ is magnified by the ratio of an edge to
// its band's noise, for which this allows 2¹⁰.
inline constexpr double kTolerance = 0x1p-14;

// Throws `bad_input`.
void require_valid(const Options& options);

class Filter : public BasicEngine {
 public:
  using Options = motion::Options;
  static Variants<Filter> cpu_variants();
  static Variants<Filter> cuda_variants();
  static Variants<Filter> gl_variants();

  // Takes a sequence's next frame, [y][x], and gives it back filtered. Under integer arithmetic its
  // values are whole, and within ±kLargestInteger.
  void push(ArrayView<const float> frame, ArrayView<float> filtered, StageClock& clock);
  // The next frame is the first of a sequence.
  void restart() { pass_ = kFirstPass; }

  // One of the schedule's images, as the last frame left it.
  [[nodiscard]] std::vector<float> image(const Slot& slot);
  [[nodiscard]] Demands demands(std::int64_t frames) const;

 protected:
  // With no noise there is nothing to fuse, whatever the style.
  Filter(const Options& options, Style style);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] bool is_fused() const { return style_ == Style::fused; }

  [[nodiscard]] float per_noise(const Step& step) const;
  // `start(slot)` is the slot's address in the device's memory.
  [[nodiscard]] Operands operands_of(const Step& step,
                                     const std::function<float*(const Slot&)>& start) const;

 private:
  virtual void upload(const Slot& slot, ArrayView<const float> values) = 0;
  virtual void run(const Step& step) = 0;
  virtual void run_fused(std::size_t pass);
  virtual void download(const Slot& slot, ArrayView<float> values) = 0;

  void run_timed(const Pass& pass, StageClock& clock);

  Options options_;
  Style style_;
  Schedule schedule_;
  std::size_t pass_ = kFirstPass;
};

Algorithm algorithm();

}  // namespace triptych::motion
