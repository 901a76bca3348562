#include "algorithms/sart/problem/domain.hpp"

#include <algorithm>
#include <cmath>

#include "backends/array.hpp"

namespace triptych::sart {
namespace {

// Whether the object, seen from above, lies within the volume.
bool fits_across(const ct::Shadow& shadow, ct::Grid grid) {
  grid.voxel_mm.z *= 1e9;  // so that no ray passes above or below it
  return shadow.beyond_sides.radius_mm == 0 &&
         std::ranges::all_of(shadow.outer_rays,
                             [&](const ct::Segment& ray) { return clip(ray, grid).span() > 0; });
}

// How far from z = 0 any ray gets while it is within the radius. Steep ones count as 45°.
double height_reached(const ct::Scan& scan, double radius_mm) {
  const double side = ct::from_centre(0, scan.detector.x);
  const double top = ct::from_centre(0, scan.detector.y);
  double height_mm = 0;
  for (const ct::View& view : scan.views) {
    for (const double row : {top, -top}) {
      for (const double column : {side, 0.0, -side}) {
        const ct::Segment ray = view.ray(column, row);
        const Vec3d way = ray.end - ray.start;
        const double slope = std::min(std::abs(way.z) / std::hypot(way.x, way.y), 1.0);
        height_mm = std::max(height_mm, std::abs(height_at_axis(ray)) + slope * radius_mm);
      }
    }
  }
  return height_mm;
}

// Every view must correct every voxel that any ray samples. Rays rise as far again behind the axis
// as voxels do in front of it, and a sample takes in the next voxel too.
double overhang_of_margin(const ct::Geometry& geometry) {
  const ct::View& view = geometry.scan.views.front();
  const double row_mm = view.project({}, geometry.scan.detector).z * length(view.v);
  return 2 * ct::overhang_of(geometry.scan) + geometry.grid.voxel_mm.z / std::abs(row_mm);
}

}  // namespace

Domain::Domain(const ct::Geometry& asked)
    : geometry(asked), asked_size_(asked.grid.size), whole_detector_(asked.scan.detector) {}

// The rows come first, since their rays set the height. The overhang follows from all the rest.
Domain::Domain(const ct::Geometry& asked, const ct::ScanValues& scan) : Domain(asked) {
  const ct::Shadow shadow = ct::find_shadow(asked.scan, scan);
  const double radius_mm = std::max(shadow.radius_mm, shadow.beyond_sides.radius_mm);
  const double top_mm = shadow.leaves_top_or_bottom ? INFINITY : shadow.half_height_mm;
  Vec3d half_mm;
  if (top_mm > asked.grid.half_mm().z) {
    keep_rows_that_see_volume();
    half_mm.z = std::min(top_mm, height_reached(geometry.scan, radius_mm));
  }
  const bool goes_on = shadow.leaves_top_or_bottom || geometry.scan.detector != whole_detector_;
  if (!fits_across(shadow, asked.grid)) half_mm.x = half_mm.y = radius_mm;
  grow_to(half_mm);
  beyond_sides = shadow.beyond_sides;
  if (beyond_sides.radius_mm > 0) continue_rows();
  if (goes_on) overhang_rows = overhang_of_margin(geometry);
}

// Pads truncated rows. Otherwise SART would spread the unseen part over the whole margin, including
// its corners.
void Domain::continue_rows() {
  ct::Scan& scan = geometry.scan;
  const ct::View view = scan.views.front();
  const ct::EdgeDistances reach(view, scan.detector);
  padding_ = padding_within(view, scan.detector, beyond_sides.radius_mm);
  if (!is_outer_edge(scan, reach.first_mm)) padding_.before = 0;
  if (!is_outer_edge(scan, reach.last_mm)) padding_.after = 0;
  falloff_ = make_falloff(view, scan.detector, padding_, beyond_sides);
  scan = padded(scan, padding_);
}

void Domain::keep_rows_that_see_volume() {
  ct::Scan& scan = geometry.scan;
  const auto rows = static_cast<double>(scan.detector.y);
  const ct::Interval seen = ct::rows_reached(scan.views, scan.detector, geometry.grid.half_mm());
  first_row_ = std::llround(std::clamp(seen.from - 1, 0.0, rows - 1));
  const std::int64_t end = std::llround(std::clamp(seen.to + 1, 1.0, rows));
  const double shift = static_cast<double>(first_row_ + end - scan.detector.y) / 2;
  for (ct::View& view : scan.views) view.centre = view.centre + shift * view.v;
  scan.detector.y = end - first_row_;
}

// Grows by whole voxels on both sides, so that the requested voxels stay where they are.
void Domain::grow_to(Vec3d half_mm) {
  ct::Grid& grid = geometry.grid;
  const Vec3d lacking = (half_mm - grid.half_mm()) / grid.voxel_mm;
  const auto both_sides = [](double voxels) {
    return 2 * std::llround(std::clamp(std::ceil(voxels - 1e-6), 0.0, 0x1p20));
  };
  grid.size = {grid.size.x + both_sides(lacking.x), grid.size.y + both_sides(lacking.y),
               grid.size.z + both_sides(lacking.z)};
}

ct::ViewSource Domain::views_of(ArrayView<const float> scan) const {
  const Extent& detector = geometry.scan.detector;
  const std::int64_t measured = whole_detector_.x;
  const Strips views{.values = scan.subspan(first_row_ * measured),
                     .length = detector.y * measured,
                     .pitch = whole_detector_.count(),
                     .count = std::ssize(scan) / whole_detector_.count()};
  if (detector.x == measured) return std::bind_front(&Strips::view, views);
  return pad_views(views, detector, padding_, falloff_);
}

Sequence Domain::views_in_file(const ct::ScanValues& scan) const {
  const auto read = [*this, scan](std::int64_t first_view, std::span<float> target) {
    const std::int64_t pixels = geometry.scan.detector.count();
    const std::int64_t count = std::ssize(target) / pixels;
    std::vector<float> measured;
    const Strips whole = scan.views(first_view, count, {whole_detector_.count()}, measured);
    const ct::ViewSource views = views_of(whole.values);
    for (std::int64_t view = 0; view < count; ++view)
      copy_values(views(view), target.subspan(view * pixels, pixels));
  };
  return {.layout = layout_of(geometry.scan), .read = read};
}

double Domain::root_mean_square(const ct::ScanValues& scan) const {
  double squares = 0;
  scan.for_each_part([&](ArrayView<const float> part) {
    const ct::ViewSource views = views_of(part);
    for (std::int64_t view = 0; view < std::ssize(part) / whole_detector_.count(); ++view)
      squares += range_of_values(views(view)).sum_of_squares;
  });
  return std::sqrt(squares / static_cast<double>(geometry.scan.ray_count()));
}

void Domain::crop(std::int64_t first_slice, ArrayView<float> slices,
                  const SliceReader& read) const {
  const Extent& solved = geometry.grid.size;
  const Extent& asked = asked_size_;
  first_slice += (solved.z - asked.z) / 2;
  if (solved.x == asked.x && solved.y == asked.y) {
    read(first_slice, slices);
    return;
  }
  const std::int64_t corner = (solved.y - asked.y) / 2 * solved.x + (solved.x - asked.x) / 2;
  const std::int64_t voxels = asked.x * asked.y;
  Array slice({.shape = {solved.y, solved.x}}, slices.memory());
  for (std::int64_t z = 0; z < std::ssize(slices) / voxels; ++z) {
    read(first_slice + z, slice.view());
    const Strips rows{slice.view().subspan(corner), asked.x, solved.x, asked.y};
    copy_values(rows, slices.subspan(z * voxels, voxels));
  }
}

}  // namespace triptych::sart
