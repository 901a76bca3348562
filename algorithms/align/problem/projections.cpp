#include "algorithms/align/problem/projections.hpp"

#include <algorithm>

#include "algorithms/align/problem/specimen.hpp"
#include "algorithms/common/parameter.hpp"
#include "backends/error.hpp"

namespace triptych::align {
namespace {

void require_cubic_voxels(const Layout& layout) {
  if (layout.spacing.empty()) return;
  const auto [least, most] = std::ranges::minmax(layout.spacing);
  if (most <= 1.01 * least) return;
  throw bad_input("its voxels measure " +
                  format_sides({layout.spacing.rbegin(), layout.spacing.rend()}) +
                  "; resample it to cubes");
}

// The median of the first and the last slice.
float solvent_level(const Array& map) {
  const std::int64_t slice = map.layout().item_size();
  std::vector<float> values;
  for (const auto face : {map.values().first(slice), map.values().last(slice)}) {
    values.insert(values.end(), face.begin(), face.end());
  }
  std::ranges::nth_element(values, values.begin() + slice);
  return values[slice];
}

// The map minus its solvent level, centred in a cube of zeros.
Array in_a_cube(const Array& map) {
  const Extent sides = map.layout().extent();
  const std::int64_t side = std::max({sides.x, sides.y, sides.z});
  const Extent corner{side / 2 - sides.x / 2, side / 2 - sides.y / 2, side / 2 - sides.z / 2};
  const float solvent = solvent_level(map);
  Array cube({.shape = {side, side, side}});
  std::ranges::fill(cube.values(), 0);
  auto voxel = map.values().begin();
  for (std::int64_t z = corner.z; z < corner.z + sides.z; ++z) {
    for (std::int64_t y = corner.y; y < corner.y + sides.y; ++y) {
      for (float& value : cube.values().subspan((z * side + y) * side + corner.x, sides.x)) {
        value = *voxel++ - solvent;
      }
    }
  }
  return cube;
}

}  // namespace

Array projections_of(const Array& map, const std::vector<View>& views) {
  require_cubic_voxels(map.layout());
  const auto cube = std::make_shared<const Array>(in_a_cube(map));
  const std::unique_ptr<Specimen> specimen = make_map(cube);
  const Extent size{cube->layout().extent().x, cube->layout().extent().y};
  const std::int64_t count = std::ssize(views);
  Array stack(
      {.shape = {count, size.y, size.x}, .spacing = map.layout().spacing, .is_stack = true});
#pragma omp parallel for
  for (std::int64_t i = 0; i < count; ++i) {
    specimen->project(views[i], {}, size, stack.values().subspan(i * size.count(), size.count()));
  }
  return stack;
}

}  // namespace triptych::align
