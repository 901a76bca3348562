#include <fmt/core.h>

#include <algorithm>

#include "algorithms/raycast/raycast.hpp"
#include "algorithms/raycast/rays.hpp"

namespace triptych::raycast {

void require_countable(const Options& options) {
  if (options.scan.views.empty()) throw bad_input("the scan has no views");
  if (!(options.step_mm() > 0)) throw bad_input("the step and the voxel's sides must be positive");
  if (options.scan.detector.count() >= std::int64_t{1} << 31) {
    throw bad_input(fmt::format("a `detector` of {}x{} exceeds the limit of 2^31 pixels per view",
                                options.scan.detector.x, options.scan.detector.y));
  }
  // Kernels count their samples in float32.
  if (max_samples_per_ray(options) > 0x1p24) {
    throw bad_input("a ray would exceed the limit of 2^24 samples; use a longer `step`");
  }
}

Projector::Projector(Options options) : options_(std::move(options)) {
  require_countable(options_);
}

void Projector::load(ArrayView<const float> volume, StageClock& clock) {
  if (std::ssize(volume) != options_.grid.size.count()) {
    throw bad_input(fmt::format("{} values are not a volume of {}", volume.size(),
                                to_string(options_.grid.size)));
  }
  store(volume, clock);
  loaded_ = true;
}

void Projector::project(std::int64_t first_view, ArrayView<float> out, StageClock& clock) {
  const std::span<const ct::View> views = options_.scan.views;
  const std::int64_t pixels = options_.scan.detector.count();
  const std::int64_t count = std::ssize(out) / pixels;
  if (!loaded_) throw bad_input("no volume is loaded");
  if (std::ssize(out) % pixels != 0 || first_view < 0 || first_view + count > std::ssize(views)) {
    throw bad_input(fmt::format("{} values from view {} on are not whole views of this scan",
                                out.size(), first_view));
  }
  for (std::int64_t done = 0; done < count; done += batch_views()) {
    const std::int64_t batch = std::min(batch_views(), count - done);
    cast(views.subspan(first_view + done, batch), out.subspan(done * pixels, batch * pixels),
         clock);
  }
}

std::int64_t views_per_batch(const Device& device, const Options& options) {
  constexpr std::int64_t kBatchBytes = 256 * kMebibyte;
  constexpr std::int64_t kMaxViews = 1024;
  const std::int64_t image_bytes = options.scan.detector.count() * kFloatBytes;
  const std::int64_t wanted = std::min(kBatchBytes / image_bytes, std::ssize(options.scan.views));
  const std::int64_t fitting = device.memory_left() / (image_bytes + kFanBytes);
  return std::clamp<std::int64_t>(std::min(wanted, fitting), 1, kMaxViews);
}

}  // namespace triptych::raycast
