#include "algorithms/morphon/problem/pair.hpp"

#include <fmt/core.h>

#include "algorithms/morphon/problem/portable/resampling.hpp"

namespace triptych::morphon {
namespace {

struct MaskedImage {
  std::shared_ptr<const Array> image;
  Mask mask;
};

double masked_percent(const Mask& mask) {
  return 100 - 100 * shown_pixels(mask.view()) / static_cast<double>(mask.view().size());
}

std::shared_ptr<Array> copy_of(const Array& file, Memory memory) {
  auto copy = std::make_shared<Array>(file.layout(), memory);
  copy_values(file.view(), copy->view());
  return copy;
}

std::shared_ptr<const Array> placed_in(Memory memory, const std::shared_ptr<const Array>& file) {
  return file->view().memory() == memory ? file : copy_of(*file, memory);
}

MaskedImage without_holes(const std::shared_ptr<const Array>& file, const Extent& size,
                          ArrayView<const float> other, Surround surround) {
  Mask mask = find_mask(size, file->view(), other, surround);
  if (mask.empty()) return {file};
  const std::shared_ptr<Array> copy = copy_of(*file, mask.memory());
  fill_masked(size, mask, copy->view());
  return {copy, std::move(mask)};
}

MaskedImage resampled(const MaskedImage& moving, const Extent& size, const GridMap& to_moving) {
  const ArrayView<const float> source = moving.image->view();
  const auto image =
      std::make_shared<Array>(Layout{.shape = {size.z, size.y, size.x}}, source.memory());
  resample(size, to_moving, source.data(), image->view());
  Mask mask = resample_mask(size, to_moving, moving.mask, source.memory());
  if (masked_percent(mask) == 0) return {image};
  fill_masked(size, mask, image->view());
  return {image, std::move(mask)};
}

void require_pixels(const char* input, const MaskedImage& image) {
  if (image.mask.empty() || shown_pixels(image.mask.view()) > 0) return;
  throw bad_input(fmt::format("`{}` shows nothing, since all of it is NaN or padding", input));
}

void require_overlap(const Mask& fixed, const Mask& moving) {
  const double smaller = std::min(shown_pixels(fixed.view()), shown_pixels(moving.view()));
  const auto pixels = static_cast<double>(fixed.view().size());
  if (shown_in_both(fixed, moving) > std::max(smaller / 4, pixels / 500)) return;
  throw bad_input(
      "the images hardly overlap where their files place them; correct an "
      "origin, or align them roughly first");
}

std::shared_ptr<const Array> feathered(const Extent& size, const Mask& fixed, const Mask& moving) {
  const auto masks = std::make_shared<Array>(Layout{.shape = {2, size.count()}}, fixed.memory());
  feather(size, fixed, masks->view().first(size.count()));
  feather(size, moving, masks->view().subspan(size.count()));
  return masks;
}

}  // namespace

Pair prepare_pair(const Inputs& files, const Extent& size, const GridMap& to_moving,
                  const GridMap& posed, Surround surround, std::vector<std::string>& findings) {
  const Memory memory = files.view(kFixed).memory();
  const std::shared_ptr<const Array> fixed_file = files.arrays.at(kFixed);
  const std::shared_ptr<const Array> moving_file = placed_in(memory, files.arrays.at(kMoving));
  const auto on_same_grid = [&](const Array& file) {
    return to_moving.is_same_grid ? file.view() : ArrayView<const float>();
  };
  MaskedImage fixed = without_holes(fixed_file, size, on_same_grid(*moving_file), surround);
  MaskedImage moving =
      without_holes(moving_file, to_moving.size, on_same_grid(*fixed_file), surround);
  require_pixels(kFixed, fixed);
  require_pixels(kMoving, moving);
  if (!posed.is_same_grid) {
    moving = resampled(moving, size, posed);
    findings.emplace_back("The moving image is resampled onto the fixed one's grid.");
  }
  if (fixed.mask.empty() && moving.mask.empty()) return {fixed.image, moving.image};

  if (fixed.mask.empty()) fixed.mask = full_mask(size, memory);
  if (moving.mask.empty()) moving.mask = full_mask(size, memory);
  findings.push_back(fmt::format(
      "{:.3g} % of the fixed image and {:.3g} % of the moving one show nothing, and are masked.",
      masked_percent(fixed.mask), masked_percent(moving.mask)));
  require_overlap(fixed.mask, moving.mask);
  return {fixed.image, moving.image, feathered(size, fixed.mask, moving.mask)};
}

}  // namespace triptych::morphon
