#include "algorithms/motion/problem/check.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "algorithms/element_check.hpp"
#include "algorithms/motion/motion.hpp"
#include "algorithms/motion/problem/synthetic.hpp"
#include "algorithms/motion/reference.hpp"

namespace triptych::motion {
namespace {

// Enough to run the first pass, the odd pass twice and the even pass once.
constexpr std::int64_t kComparedFrames = 4;
// The reference runs on windows, whose cut edges spoil no more than kReach pixels in those frames.
constexpr std::int64_t kWindow = 192;
constexpr std::int64_t kReach = 72;
constexpr std::int64_t kMaxWholeSide = 320;

// A window's extent along one axis. It starts on a pixel of the coarsest level.
struct Range {
  std::int64_t first;
  std::int64_t count;
  std::int64_t side;

  // `halves` of 0, 1 or 2 puts the window at the start, the middle or the end.
  static Range at(int halves, std::int64_t side) {
    if (side <= kMaxWholeSide) return {0, side, side};
    const std::int64_t first = halves * (side - kWindow) / 2 >> kBands << kBands;
    return {first, halves == 2 ? side - first : kWindow, side};
  }

  [[nodiscard]] bool is_clear_of_cuts(std::int64_t at) const {
    return (first == 0 || at >= kReach) && (first + count == side || at < count - kReach);
  }
};

struct Expectation {
  std::int64_t element;
  double value;
  double slack;
};

class SequenceCheck final : public Check {
 public:
  SequenceCheck(const Task& task, const Inputs& inputs)
      : options_(task.options), frames_(task.frames) {
    const Extent size = options_.size;
    const int windows = size.fits_in({kMaxWholeSide, kMaxWholeSide}) ? 1 : 3;
    for (int i = 0; i < windows; ++i)
      expect_window(Range::at(i, size.x), Range::at(i, size.y), task, inputs);
    std::ranges::sort(expected_, {}, &Expectation::element);
    if (task.synthetic) scene_.emplace(task);
  }

  // Called once for each frame.
  void inspect(const std::string& /*output*/, std::int64_t offset,
               std::span<const float> values) override {
    auto right = std::ranges::lower_bound(expected_, offset, {}, &Expectation::element);
    for (; right != expected_.end() && right->element < offset + std::ssize(values); ++right) {
      const double miss = std::abs(values[right->element - offset] - right->value) - right->slack;
      if (miss > 0) seen_.error = std::max(seen_.error, miss / largest_);
    }
    if (scene_ && offset == (frames_ - 1) * options_.size.count())
      seen_.quality = scene_->score(values);
  }

  Assessment conclude() override { return std::exchange(seen_, {}); }

 private:
  void expect_window(const Range& columns, const Range& rows, const Task& task,
                     const Inputs& inputs) {
    Reference reference({{columns.count, rows.count}, options_.noise, options_.arithmetic});
    const auto pixel_of = [&](std::int64_t i) {
      return (rows.first + i / columns.count) * columns.side + columns.first + i % columns.count;
    };
    std::vector<float> scratch;
    std::vector<float> window(columns.count * rows.count);
    for (std::int64_t frame = 0; frame < std::min(frames_, kComparedFrames); ++frame) {
      const std::span<const float> whole = inputs.images(kFrames, frame, 1, scratch);
      if (task.skips_frame(frame, whole)) continue;
      largest_ = std::max<double>(largest_, largest_magnitude(whole));
      for (std::int64_t i = 0; i < std::ssize(window); ++i) window[i] = whole[pixel_of(i)];
      const Reference::Result result = reference.push(window);
      for (std::int64_t i = 0; i < std::ssize(window); ++i) {
        if (!columns.is_clear_of_cuts(i % columns.count) ||
            !rows.is_clear_of_cuts(i / columns.count))
          continue;
        const double uncertainty = result.uncertainty.values[i];
        expected_.push_back({frame * std::ssize(whole) + pixel_of(i), result.frame.values[i],
                             uncertainty > kTolerance * largest_ ? uncertainty : 0});
      }
    }
  }

  Options options_;
  std::int64_t frames_;
  std::vector<Expectation> expected_;
  double largest_ = 0;
  std::optional<Scene> scene_;
  Assessment seen_;
};

}  // namespace

std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs) {
  return std::make_unique<SequenceCheck>(task, inputs);
}

}  // namespace triptych::motion
