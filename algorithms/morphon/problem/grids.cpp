#include "algorithms/morphon/problem/grids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace triptych::morphon {
namespace {

// Drops axes of length 1, but keeps at least two axes.
Layout squeezed(Layout layout) {
  for (std::size_t axis = 0; axis < layout.shape.size() && layout.shape.size() > 2;) {
    if (layout.shape[axis] > 1) {
      ++axis;
      continue;
    }
    layout.shape.erase(layout.shape.begin() + axis);
    if (!layout.spacing.empty()) layout.spacing.erase(layout.spacing.begin() + axis);
  }
  return layout;
}

// A slice that has a place in space stays a volume, as other programs expect its field.
Layout grid_of_image(const Layout& layout, const std::string& path) {
  if (layout.vectors != Vectors::none)
    throw bad_input(path + ": it holds vectors, and not an image");
  Layout grid = layout.placement && layout.shape.size() == 3 ? layout : squeezed(layout);
  if (grid.shape.size() != 2 && grid.shape.size() != 3) {
    throw bad_input(
        fmt::format("{}: an image has the axes [y][x] or [z][y][x], and this has shape {}", path,
                    format_shape(layout.shape)));
  }
  if (grid.shape.size() == 3 && grid.shape.back() <= 4 && grid.spacing.empty()) {
    throw bad_input(fmt::format("{}: shape {} looks like an image in colour; save it as grey", path,
                                format_shape(grid.shape)));
  }
  return grid;
}

Layout grid_of_field(Layout layout, std::size_t dimensions, const std::string& path) {
  if (layout.shape.size() <= dimensions || std::cmp_not_equal(layout.shape.back(), dimensions)) {
    throw bad_input(
        fmt::format("{}: a field has {} components along its last axis, or in NIfTI its "
                    "fifth, and this has shape {}",
                    path, dimensions, format_shape(layout.shape)));
  }
  layout.vectors = Vectors::in_pixels;  // which a .npy file does not say
  return layout.without_vectors();
}

// The components of a point or a step, one for each of the grid's dimensions.
std::vector<double> parts_of(const Vec3d& vector, const Layout& grid) {
  std::vector<double> parts{vector.x, vector.y, vector.z};
  parts.resize(grid.shape.size());
  return parts;
}

std::string describe(const Layout& grid) {
  std::string text =
      fmt::format("{} pixels", fmt::join(grid.shape.rbegin(), grid.shape.rend(), "x"));
  if (!grid.spacing.empty())
    text += fmt::format(" of {:.6g}", fmt::join(grid.spacing.rbegin(), grid.spacing.rend(), " x "));
  if (!grid.placement) return text;
  text += fmt::format(" from ({:.6g})", fmt::join(parts_of(grid.placement->origin, grid), ", "));
  if (!grid.placement->is_turned()) return text;
  text += " along";
  for (std::size_t axis = 0; axis < grid.shape.size(); ++axis) {
    text +=
        fmt::format(" ({:.4g})", fmt::join(parts_of(grid.placement->axes.at(axis), grid), ", "));
  }
  return text;
}

// Whether two grids are equal, to the precision of a header in float32 or in a few digits.
bool are_alike(const Layout& a, const Layout& b) {
  const auto is_same_length = [](double one, double other) {
    return std::abs(one / other - 1) < 1e-4;
  };
  if (a.shape.size() != b.shape.size()) return squeezed(a).shape == squeezed(b).shape;
  if (a.shape != b.shape) return false;
  if (!a.spacing.empty() && !b.spacing.empty() &&
      !std::ranges::equal(a.spacing, b.spacing, is_same_length))
    return false;
  if (!a.placement || !b.placement) return true;
  const Vec3d counted{1, 1, a.shape.size() == 3 ? 1.0 : 0.0};
  for (std::size_t axis = 0; axis < a.shape.size(); ++axis) {
    if (length(counted * (a.placement->axes.at(axis) - b.placement->axes.at(axis))) > 1e-4)
      return false;
  }
  return length(counted * (a.placement->origin - b.placement->origin)) <=
         0.01 * length(a.step_along(0));
}

// Why the files do not determine the images' relative position, or "" if they do. Where neither has
// a spacing or an origin, ITK's 1 and 0 stand in.
std::string why_unrelated(const Layout& a, const Layout& b) {
  if (a.shape.size() != b.shape.size() || squeezed(a).shape.size() != squeezed(b).shape.size()) {
    return "both must be volumes, both single slices, or both images";
  }
  if (a.spacing.empty() != b.spacing.empty() ||
      a.placement.has_value() != b.placement.has_value()) {
    return "on different grids, both need a spacing and an origin";
  }
  return "";
}

GridMap map_between(const Layout& fixed, const Layout& moving) {
  const Units from(fixed.with_vectors(std::ssize(fixed.shape), Vectors::in_pixels));
  const Units to(moving.with_vectors(std::ssize(moving.shape), Vectors::in_pixels));
  Vec3d apart =
      fixed.placement.value_or(Placement{}).origin - moving.placement.value_or(Placement{}).origin;
  if (fixed.shape.size() == 2) apart.z = 0;
  GridMap map{.size = moving.extent(), .is_same_grid = false, .origin = to.to_pixels(apart)};
  for (Vec3d& step : map.steps) step = to.to_pixels(from.to_physical(step));
  return map;
}

}  // namespace

GridMap chained(const GridMap& first, const GridMap& to_moving, const Extent& size) {
  const Vec3d last = last_place(size);
  GridMap unsqueeze;
  std::ranges::stable_partition(unsqueeze.steps,
                                [&](const Vec3d& axis) { return dot(axis, last) > 0; });
  const auto whole_way = [&](const Vec3d& place) {
    const auto& [x, y, z] = unsqueeze.steps;
    return to_moving(unsqueeze(first({dot(place, x), dot(place, y), dot(place, z)})));
  };
  GridMap map{.size = to_moving.size, .is_same_grid = false, .origin = whole_way({})};
  for (Vec3d& step : map.steps) step = whole_way(step) - map.origin;
  return map;
}

Vec3d spacing_to_register(const Layout& grid) {
  std::vector<double> spacing = squeezed(grid).spacing;
  std::ranges::reverse(spacing);
  spacing.resize(3, 1);
  return {spacing[0], spacing[1], spacing[2]};
}

Extent size_to_register(const Layout& grid) {
  return squeezed(grid).extent();
}

Grids grids_of(const Settings& given, const Inputs& files) {
  Layout fixed = grid_of_image(files.layout(kFixed), given.text(kFixed));
  const Layout moving = grid_of_image(files.layout(kMoving), given.text(kMoving));
  const auto refusal = [&](const char* input, const Layout& other, const std::string& cause) {
    return bad_input(fmt::format("{} has {}, and {} has {}; {}", given.text(kFixed),
                                 describe(fixed), given.text(input), describe(other), cause));
  };
  GridMap to_moving{.size = fixed.extent()};
  if (!are_alike(fixed, moving)) {
    const std::string cause = why_unrelated(fixed, moving);
    if (!cause.empty()) throw refusal(kMoving, moving, cause);
    to_moving = map_between(fixed, moving);
  } else if (fixed.shape == moving.shape) {
    if (fixed.spacing.empty()) fixed.spacing = moving.spacing;
    if (!fixed.placement) fixed.placement = moving.placement;
  }
  if (given.has(kTruth)) {
    const Layout truth =
        grid_of_field(files.layout(kTruth), fixed.shape.size(), given.text(kTruth));
    if (!are_alike(fixed, truth))
      throw refusal(kTruth, truth, "a field lies on the fixed image's grid");
  }
  return {fixed, to_moving};
}

}  // namespace triptych::morphon
