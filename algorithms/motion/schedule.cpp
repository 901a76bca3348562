#include "algorithms/motion/schedule.hpp"

namespace triptych::motion {
namespace {

using enum Slot::Kind;

Slot state_of(int frame, int level) {
  return {frame % 2 == 0 ? even_state : odd_state, level};
}

Slot rebuilt_at(int level) {
  return {level == kBands ? gaussian : rebuilt, level};
}

void add_reducing(std::vector<Step>& steps) {
  for (int level = 0; level < kBands; ++level) {
    steps.push_back(
        {kernels::Reduce{}, stages::kReduce, {{gaussian, level}}, {gaussian, level + 1}});
  }
}

void add_bands(Slot::Kind target, std::vector<Step>& steps) {
  for (int level = 0; level < kBands; ++level) {
    steps.push_back(
        {kernels::Expand{}, stages::kExpand, {{gaussian, level + 1}}, {expanded, level}});
  }
  for (int level = 0; level < kBands; ++level) {
    steps.push_back({kernels::Subtract{},
                     stages::kBuild,
                     {{gaussian, level}, {expanded, level}},
                     {target, level}});
  }
}

Step following(int frame, int level, Style style) {
  const Slot before = state_of(frame - 1, level);
  const Slot after = state_of(frame, level);
  if (style == Style::unfused)
    return {kernels::Follow{}, stages::kTemporal, {{band, level}, before}, after};
  return {kernels::Update{},
          stages::kTemporal,
          {{gaussian, level + 1}, before, {gaussian, level}},
          after};
}

void add_rebuilding(const Slot& detail, const Slot& target, std::vector<Step>& steps) {
  const Slot base{expanded, detail.level};
  steps.push_back({kernels::Expand{}, stages::kRebuild, {rebuilt_at(detail.level + 1)}, base});
  steps.push_back({kernels::Add{}, stages::kRebuild, {base, detail}, target});
}

void add_smoothing(const Slot& state, Style style, std::vector<Step>& steps) {
  const int level = state.level;
  if (style == Style::fused) {
    steps.push_back(
        {kernels::Rebuild{}, stages::kRebuild, {rebuilt_at(level + 1), state}, rebuilt_at(level)});
    return;
  }
  add_rebuilding(state, {guide, level}, steps);
  steps.push_back({kernels::GradientAcross{}, stages::kSmooth, {{guide, level}}, {slope_x, level}});
  steps.push_back({kernels::GradientDown{}, stages::kSmooth, {{guide, level}}, {slope_y, level}});
  steps.push_back({kernels::Smooth{},
                   stages::kSmooth,
                   {{expanded, level}, state, {slope_x, level}, {slope_y, level}},
                   rebuilt_at(level)});
}

Pass bypass() {
  Pass pass;
  add_reducing(pass.building);
  add_bands(band, pass.building);
  for (int level = kBands - 1; level >= 0; --level)
    add_rebuilding({band, level}, rebuilt_at(level), pass.filtering);
  return pass;
}

// The first frame's bands are its state.
Pass pass_for(int frame, Style style) {
  Pass pass;
  add_reducing(pass.building);
  if (frame == 0) {
    add_bands(even_state, pass.building);
  } else {
    if (style == Style::unfused) add_bands(band, pass.building);
    for (int level = 0; level < kBands; ++level)
      pass.filtering.push_back(following(frame, level, style));
  }
  for (int level = kBands - 1; level >= 0; --level)
    add_smoothing(state_of(frame, level), style, pass.filtering);
  return pass;
}

}  // namespace

std::vector<Step> Pass::steps() const {
  std::vector<Step> all = building;
  all.insert(all.end(), filtering.begin(), filtering.end());
  return all;
}

std::vector<Step> Schedule::steps() const {
  std::vector<Step> all;
  for (const Pass& pass : passes) std::ranges::copy(pass.steps(), std::back_inserter(all));
  return all;
}

Schedule make_schedule(const Options& options, Style style) {
  Schedule schedule{.images = {{{gaussian, 0}, options.size}}};
  for (int frame = 0; frame < std::ssize(schedule.passes); ++frame)
    schedule.passes.at(frame) = options.noise == 0 ? bypass() : pass_for(frame, style);
  for (const Step& step : schedule.steps())
    schedule.images[step.target] = options.size_at(step.target.level);
  return schedule;
}

}  // namespace triptych::motion
