#include "algorithms/morphon/problem/portable/resampling.hpp"

#include <cmath>

#include "backends/support/portable.hpp"

namespace triptych::morphon {
namespace {

// Offsets spread evenly over a fixed pixel: one for each moving pixel in it, and up to 4 per axis.
std::vector<Vec3d> sample_offsets(const GridMap& to_moving) {
  std::vector<Vec3d> offsets{{}};
  for (int axis = 0; axis < 3; ++axis) {
    const double count = std::clamp(std::round(length(to_moving.steps.at(axis))), 1.0, 4.0);
    std::vector<Vec3d> finer;
    for (const Vec3d& offset : offsets) {
      for (int k = 0; k < count; ++k)
        finer.push_back(offset + ((k + 0.5) / count - 0.5) * kAxes.at(axis));
    }
    offsets = finer;
  }
  return offsets;
}

}  // namespace

void resample(const Extent& size, const GridMap& to_moving, const float* moving,
              ArrayView<float> target) {
  const Storage<Vec3d> spread(sample_offsets(to_moving), target.memory());
  const Vec3d* const offsets = spread.data();
  const std::int64_t count = std::ssize(spread.view());
  float* const means = target.data();
  for_each_index(target.memory(), size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t pixel) {
    const Vec3d place = place_of(pixel, size);
    double sum = 0;
    for (std::int64_t k = 0; k < count; ++k) sum += to_moving.sample(moving, place + offsets[k]);
    means[pixel] = static_cast<float>(sum / static_cast<double>(count));
  });
}

Mask resample_mask(const Extent& size, const GridMap& to_moving, const Mask& mask, Memory memory) {
  const float* const shares = mask.data();
  return tabulate<float>(memory, size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t pixel) {
    const Vec3d place = place_of(pixel, size);
    const bool is_known = shares == nullptr || to_moving.sample(shares, place) > 0.99;
    return to_moving.covers(place) && is_known ? 1.0F : 0.0F;
  });
}

void warp(const FieldView& field, const GridMap& to_moving, const float* moving,
          ArrayView<float> target) {
  float* const warped = target.data();
  for_each_index(target.memory(), field.size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t pixel) {
    warped[pixel] = static_cast<float>(to_moving.sample(moving, field.target_of(pixel)));
  });
}

void add_pose(const GridMap& pose, const Extent& size, ArrayView<float> field) {
  float* const values = field.data();
  const FieldView found{size, static_cast<int>(std::ssize(field) / size.count()), values};
  for_each_index(field.memory(), size.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t pixel) {
    const Vec3d whole = pose(found.target_of(pixel)) - place_of(pixel, size);
    for (int axis = 0; axis < found.components; ++axis)
      values[pixel * found.components + axis] = static_cast<float>(whole[axis]);
  });
}

void add_third_component(const Extent& volume, ArrayView<float> field) {
  const Storage<float> copy(field.first(2 * volume.count()), field.memory());
  const float* const pairs = copy.data();
  float* const values = field.data();
  for_each_index(field.memory(), volume.count(), [=] TRIPTYCH_HOST_DEVICE(std::int64_t pixel) {
    const float across = pairs[2 * pixel];
    const float down = pairs[2 * pixel + 1];
    Vec3f vector{0, across, down};
    if (volume.y == 1) vector = {across, 0, down};
    if (volume.z == 1) vector = {across, down, 0};
    for (int axis = 0; axis < 3; ++axis) values[3 * pixel + axis] = vector[axis];
  });
}

}  // namespace triptych::morphon
