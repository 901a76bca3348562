#include <fmt/core.h>

#include <set>

#include "algorithms/common/steps.hpp"
#include "algorithms/motion/motion.hpp"

namespace triptych::motion {
namespace {

constexpr Slot kFrame{Slot::Kind::gaussian, 0};
constexpr Slot kResult{Slot::Kind::rebuilt, 0};

}  // namespace

void require_valid(const Options& options) {
  if (!Extent{}.fits_in(options.size) || !options.size.fits_in({kMaxSide, kMaxSide})) {
    throw bad_input(fmt::format("a frame of {}x{} cannot be filtered: a side is from 1 to {}",
                                options.size.x, options.size.y, kMaxSide));
  }
  if (options.noise == 0 || (options.noise >= kMinNoise && options.noise <= kMaxNoise)) return;
  throw bad_input(fmt::format("`noise` is 0, or from {} to {}", kMinNoise, kMaxNoise));
}

Filter::Filter(const Options& options, Style style)
    : options_(options), style_(options.noise == 0 ? Style::unfused : style) {
  require_valid(options);
  schedule_ = make_schedule(options, style_);
}

void Filter::push(ArrayView<const float> frame, ArrayView<float> filtered, StageClock& clock) {
  if (std::ssize(frame) != options_.size.count() || filtered.size() != frame.size()) {
    throw bad_input(
        fmt::format("this filter takes frames of {}x{}", options_.size.x, options_.size.y));
  }
  clock.upload([&] { upload(kFrame, frame); });
  clock.compute([&] {
    if (is_fused()) {
      run_fused(pass_);
    } else {
      run_timed(schedule_.passes.at(pass_), clock);
    }
  });
  clock.download([&] { download(kResult, filtered); });
  pass_ = pass_ == kOddPass ? kEvenPass : kOddPass;
}

std::vector<float> Filter::image(const Slot& slot) {
  if (!schedule_.images.contains(slot)) throw bad_input("this filter keeps no such image");
  std::vector<float> values(schedule_.images.at(slot).count());
  download(slot, values);
  return values;
}

float Filter::per_noise(const Step& step) const {
  if (options_.noise == 0 || step.target.level == kBands) return 0;
  return static_cast<float>(1 / (options_.noise * kNoiseShares.at(step.target.level)));
}

Operands Filter::operands_of(const Step& step,
                             const std::function<float*(const Slot&)>& start) const {
  const auto plane_of = [&](const Slot& slot) {
    const Extent size = options_.size_at(slot.level);
    return Plane{start(slot), static_cast<int>(size.x), static_cast<int>(size.y)};
  };
  const Plane target = plane_of(step.target);
  Operands operands{{}, start(step.target), target.width, target.height, per_noise(step)};
  std::ranges::transform(step.sources, operands.sources.begin(), plane_of);
  return operands;
}

void Filter::run_fused(std::size_t pass) {
  for (const Step& step : schedule_.passes.at(pass).building) run(step);
  for (const Step& step : schedule_.passes.at(pass).filtering) run(step);
}

// A stage with no steps, such as the first frame's temporal stage, is recorded with zero time.
void Filter::run_timed(const Pass& pass, StageClock& clock) {
  if (pass_ == kFirstPass) {
    for (const char* stage : {stages::kTemporal, stages::kSmooth}) clock.part(stage, [] {});
  }
  const auto run_step = [this](const Step& step) { run(step); };
  clock.part(stages::kBuild, [&] { run_by_stage(pass.building, clock, run_step, stages::kBuild); });
  run_by_stage(pass.filtering, clock, run_step);
}

// A step reads each of its sources once, and writes its target.
Demands Filter::demands(std::int64_t frames) const {
  Demands demands;
  const auto count = [&](const Step& step, const std::string& stage, std::int64_t times) {
    std::int64_t pixels = schedule_.images.at(step.target).count();
    for (const Slot& source : step.sources) pixels += schedule_.images.at(source).count();
    demands[stage][Resource::memory] += static_cast<double>(times * pixels * kFloatBytes);
  };
  for (const std::size_t pass : {kFirstPass, kOddPass}) {
    const std::int64_t times = pass == kFirstPass ? 1 : frames - 1;
    for (const Step& step : schedule_.passes.at(pass).building) {
      for (const std::string& stage : std::set<std::string>{"compute", stages::kBuild, step.stage})
        count(step, stage, times);
    }
    for (const Step& step : schedule_.passes.at(pass).filtering) {
      for (const char* stage : {"compute", step.stage}) count(step, stage, times);
    }
  }
  return demands;
}

}  // namespace triptych::motion
