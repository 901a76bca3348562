#include "algorithms/backproject/runs.hpp"

#include <fmt/format.h>

#include <cmath>

namespace triptych::backproject {

std::vector<Knob> run_knobs(const Settings& defaults, const std::string& stage) {
  Knob order = choice_knob("thread-order",
                           "Whether neighbouring threads lie along the rays, or along x; auto "
                           "chooses for fdk, and may reshape the block",
                           {"auto", "rays", "x"});
  // The rays of a pass have a common direction only if the views are close together. These also
  // decide which symmetry the kernel uses.
  order.depends_on = {"projections", "arc", "angles", "vectors", "offset-v"};
  std::vector<Knob> knobs{main_block_knob("8x16"), kRunLength.knob(), order};
  for (Knob& knob : knobs) {
    const std::string& name = knob.parameter.name;
    if (defaults.has(name)) knob.parameter.fallback = defaults.text(name);
    knob.stage = stage;
  }
  return knobs;
}

Knob pass_views_knob() {
  return choice_knob("pass-views", "The views, or pairs of opposite views, in one launch",
                     {std::to_string(kViewsPerPass), "16", std::to_string(kMaxViewsPerPass)},
                     kStage);
}

Settings with_order_chosen(const Setup& setup, const Settings& knobs) {
  constexpr std::int64_t kWarp = 32;
  if (!setup.in_runs() || knobs.text("thread-order") != "auto") return knobs;
  if (setup.sharing != Sharing::none) return knobs.with({{"thread-order", "rays"}});
  const std::int64_t threads = knobs.extent("block").count();
  const std::string block =
      threads % kWarp == 0 ? fmt::format("{}x{}", kWarp, threads / kWarp) : knobs.text("block");
  return knobs.with({{"thread-order", "x"}, {"block", block}});
}

// Along a ray, the column u = (u · t) / t does not change.
ThreadOrder ThreadOrder::of(const Setup& setup, const Pass& pass, bool follows_rays) {
  if (!follows_rays) return {};
  const ViewMatrix& view = pass.views[pass.views.size() / 2];
  const Vec3f centre =
      view.at(static_cast<int>(setup.volume.x / 2), static_cast<int>(setup.volume.y / 2), 0);
  const float u_per_x = view.per_x.x * centre.z - centre.x * view.per_x.z;
  const float u_per_y = view.per_y.x * centre.z - centre.x * view.per_y.z;
  const bool is_along_y = std::abs(u_per_x) > std::abs(u_per_y);
  const float slope = is_along_y ? -u_per_y / u_per_x : -u_per_x / u_per_y;
  return {is_along_y, std::isfinite(slope) ? slope : 0};
}

Extent ThreadOrder::threads(const Setup& setup) const {
  const Extent& size = setup.volume;
  return {ceil_div(is_along_y ? size.y : size.x, views_per_layer(setup.sharing)),
          is_along_y ? size.x : size.y};
}

}  // namespace triptych::backproject
