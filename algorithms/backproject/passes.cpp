#include "algorithms/backproject/passes.hpp"

#include <algorithm>
#include <limits>

namespace triptych::backproject {

std::vector<ViewMatrix> make_matrices(const ct::Grid& grid, const ct::Scan& scan,
                                      const Window& window) {
  const Vec3d corner_mm = grid.centre_mm(window.first_slice * grid.size.x * grid.size.y);
  std::vector<ViewMatrix> matrices;
  for (const ct::View& view : scan.views) {
    const auto project = [&](Vec3d voxel) {
      const Vec3d whole = view.project(corner_mm + voxel * grid.voxel_mm, scan.detector);
      return Vec3d{whole.x, whole.y - static_cast<double>(window.first_row) * whole.z, whole.z};
    };
    const Vec3d origin = project({0, 0, 0});
    matrices.push_back({.origin = origin.as<float>(),
                        .per_x = (project({1, 0, 0}) - origin).as<float>(),
                        .per_y = (project({0, 1, 0}) - origin).as<float>(),
                        .per_z = (project({0, 0, 1}) - origin).as<float>()});
  }
  return matrices;
}

bool is_upright(const ct::Scan& scan) {
  return std::ranges::all_of(scan.views, [](const ct::View& view) {
    return std::hypot(view.v.x, view.v.y) <= 1e-9 * std::abs(view.v.z);
  });
}

Lookup Setup::lookup() const {
  return {.columns = static_cast<float>(detector.x),
          .rows = static_cast<float>(detector.y),
          .overhang = static_cast<float>(overhang),
          .nearest = nearest,
          .by_distance = by_distance};
}

std::vector<Pass> make_passes(const Setup& setup, std::span<const ViewMatrix> views, Clamp clamp) {
  const int count = static_cast<int>(views.size());
  std::vector<Pass> passes;
  for (int first = 0; first < count; first += setup.views_per_pass()) {
    passes.push_back(
        {.views = views.subspan(first, std::min(setup.views_per_pass(), count - first)),
         .first_image = first,
         .lowest = -std::numeric_limits<float>::infinity()});
  }
  if (clamp == Clamp::at_zero) passes.back().lowest = 0;
  return passes;
}

Amounts demands_of(const Setup& setup, double voxels, std::int64_t views, std::int64_t at_a_time) {
  const std::int64_t per_pass = setup.views_per_pass();
  const std::int64_t passes =
      views / at_a_time * ceil_div(at_a_time, per_pass) + ceil_div(views % at_a_time, per_pass);
  const auto pixels = static_cast<double>(setup.detector.count() * views);
  const double updates = voxels * static_cast<double>(views);

  // The flops to locate one sample and add it.
  double flops = setup.design == Design::incremental ? 12 : 24;
  if (setup.in_runs()) flops = 4;
  return {{Resource::memory, kFloatBytes * (2 * voxels * static_cast<double>(passes) + pixels)},
          {Resource::fma, flops * updates},
          {Resource::bilinear, updates}};
}

}  // namespace triptych::backproject
