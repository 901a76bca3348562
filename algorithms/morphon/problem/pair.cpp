#include "algorithms/morphon/problem/pair.hpp"

#include <fmt/core.h>

#include <numeric>

namespace triptych::morphon {
namespace {

struct MaskedImage {
  std::shared_ptr<const Array> image;
  Mask mask;
};

double masked_percent(const Mask& mask) {
  return 100 -
         100 * std::accumulate(mask.begin(), mask.end(), 0.0) / static_cast<double>(mask.size());
}

MaskedImage without_holes(const std::shared_ptr<const Array>& file, const Extent& size,
                          std::span<const float> other, Surround surround) {
  Mask mask = find_mask(size, file->values(), other, surround);
  if (mask.empty()) return {file};
  Array copy(file->layout(), file->values());
  fill_masked(size, mask, copy.values());
  return {std::make_shared<Array>(std::move(copy)), std::move(mask)};
}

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

MaskedImage resampled(const MaskedImage& moving, const Extent& size, const GridMap& to_moving) {
  const std::vector<Vec3d> offsets = sample_offsets(to_moving);
  Array image({.shape = {size.z, size.y, size.x}});
  Mask mask(size.count());
#pragma omp parallel for
  for (std::int64_t pixel = 0; pixel < size.count(); ++pixel) {
    const Vec3d place = place_of(pixel, size);
    double sum = 0;
    for (const Vec3d& offset : offsets)
      sum += to_moving.sample(moving.image->values(), place + offset);
    image.values()[pixel] = static_cast<float>(sum / static_cast<double>(offsets.size()));
    const bool is_known = moving.mask.empty() || to_moving.sample(moving.mask, place) > 0.99;
    mask[pixel] = to_moving.covers(place) && is_known ? 1 : 0;
  }
  if (masked_percent(mask) == 0) mask.clear();
  if (!mask.empty()) fill_masked(size, mask, image.values());
  return {std::make_shared<Array>(std::move(image)), std::move(mask)};
}

void require_overlap(const Mask& fixed, const Mask& moving) {
  const double shared = std::inner_product(fixed.begin(), fixed.end(), moving.begin(), 0.0);
  const double smaller = std::min(std::accumulate(fixed.begin(), fixed.end(), 0.0),
                                  std::accumulate(moving.begin(), moving.end(), 0.0));
  if (shared > std::max(smaller / 4, static_cast<double>(fixed.size()) / 500)) return;
  throw bad_input(
      "the images hardly overlap where their files place them; correct an "
      "origin, or align them roughly first");
}

}  // namespace

Pair prepare_pair(const Inputs& files, const Extent& size, const GridMap& to_moving,
                  const GridMap& posed, Surround surround, std::vector<std::string>& findings) {
  const auto on_same_grid = [&](const char* input) {
    return to_moving.is_same_grid ? files.values(input) : std::span<const float>();
  };
  MaskedImage fixed = without_holes(files.arrays.at(kFixed), size, on_same_grid(kMoving), surround);
  MaskedImage moving =
      without_holes(files.arrays.at(kMoving), to_moving.size, on_same_grid(kFixed), surround);
  if (!posed.is_same_grid) {
    moving = resampled(moving, size, posed);
    findings.emplace_back("The moving image is resampled onto the fixed one's grid.");
  }
  Pair pair{fixed.image, moving.image};
  if (fixed.mask.empty() && moving.mask.empty()) return pair;

  fixed.mask.resize(size.count(), 1);
  moving.mask.resize(size.count(), 1);
  findings.push_back(fmt::format(
      "{:.3g} % of the fixed image and {:.3g} % of the moving one show nothing, and are masked.",
      masked_percent(fixed.mask), masked_percent(moving.mask)));
  require_overlap(fixed.mask, moving.mask);
  feather(size, fixed.mask);
  feather(size, moving.mask);
  pair.masks = std::move(fixed.mask);
  pair.masks.insert(pair.masks.end(), moving.mask.begin(), moving.mask.end());
  return pair;
}

}  // namespace triptych::morphon
