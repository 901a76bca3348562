#include "algorithms/ct/scan/scan_values.hpp"

#include "backends/values.hpp"

namespace triptych::ct {

void read_in_parts(const Sequence& file, std::int64_t first_view, std::int64_t count,
                   const std::function<void(std::span<float>)>& look) {
  const std::int64_t at_once = file.images_per_read();
  std::vector<float> views;
  for (std::int64_t done = 0; done < count; done += at_once) {
    views.resize(std::min(at_once, count - done) * file.layout.item_size());
    file.read(first_view + done, views);
    look(views);
  }
}

ScanValues ScanValues::of(const Inputs& inputs) {
  if (inputs.sequences.contains("scan")) return ScanValues(inputs.sequences.at("scan"));
  return inputs.view("scan");
}

float ScanValues::peak() const {
  if (is_in_file()) return file_->peak;
  const ValueRange range = range_of_values(array_);
  return std::max(-range.min, range.max);
}

void ScanValues::for_each_part(const std::function<void(ArrayView<const float>)>& look) const {
  if (is_in_file()) {
    read_in_parts(*file_, 0, file_->layout.item_count(), look);
  } else {
    look(array_);
  }
}

void ScanValues::for_each_part_on_host(
    std::int64_t pixels, const std::function<void(std::span<const float>)>& look) const {
  if (!is_on_device()) {
    for_each_part(look);
    return;
  }
  const auto download = [&](std::int64_t first_view, std::span<float> views) {
    copy_values(array_.subspan(first_view * pixels, views.size()), views);
  };
  const std::int64_t count = size() / pixels;
  read_in_parts({.layout = {.shape = {count, pixels}}, .read = download}, 0, count, look);
}

Strips ScanValues::views(std::int64_t first_view, std::int64_t count, const Crop& crop,
                         std::vector<float>& scratch) const {
  const auto cropped = [&](ArrayView<const float> whole_views, std::int64_t views) {
    return Strips{whole_views.subspan(crop.start), crop.length, crop.pixels, views};
  };
  if (!is_in_file()) return cropped(array_.subspan(first_view * crop.pixels), count);

  scratch.resize(count * crop.length);
  std::span<float> rest = scratch;
  read_in_parts(*file_, first_view, count, [&](ArrayView<const float> part) {
    const Strips strips = cropped(part, std::ssize(part) / crop.pixels);
    copy_values(strips, rest.first(strips.total()));
    rest = rest.subspan(strips.total());
  });
  return {scratch, crop.length, crop.length, count};
}

}  // namespace triptych::ct
