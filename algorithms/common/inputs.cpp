#include "algorithms/common/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "backends/error.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych {

Parameter image_size_parameter(const std::string& fallback) {
  return {.name = "size",
          .type = Parameter::Type::extent,
          .help = "The synthetic image",
          .unit = "pixels",
          .fallback = fallback,
          .range = {1, 1 << 20},
          .dimensions = 2};
}

Parameter image_parameter(const std::string& input) {
  return {.name = input,
          .type = Parameter::Type::file,
          .help = "An image, in place of a synthetic one"};
}

std::optional<std::size_t> NumberTable::column(const std::string& name) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::string NumberTable::place_of(std::size_t row) const {
  return row < lines.size() ? fmt::format("line {}", lines[row]) : fmt::format("row {}", row + 1);
}

std::int64_t Sequence::images_per_read() const {
  const std::int64_t bytes = std::min(128 * kMebibyte, available_host_memory() / 16);
  return std::max<std::int64_t>(1, bytes / kFloatBytes / layout.item_size());
}

// The pieces do not depend on the free memory, since a fingerprint is made from them. Small
// images are read a piece at a time, and large ones an image for each core.
void Sequence::scan(const std::function<void(std::int64_t, std::span<const float>)>& look) const {
  const std::int64_t size = layout.item_size();
  const std::int64_t per_piece = ceil_div(kMebibyte, size);
  const std::int64_t cores = std::max(1U, std::thread::hardware_concurrency());
  const std::int64_t per_read = ceil_div(std::min(cores, images_per_read()), per_piece) * per_piece;
  std::vector<float> images;
  for (std::int64_t first = 0; first < layout.item_count(); first += per_read) {
    const std::int64_t count = std::min(per_read, layout.item_count() - first);
    images.resize(count * size);
    read(first, images);
    for (std::int64_t done = 0; done < count; done += per_piece) {
      look((first + done) * size,
           std::span(images).subspan(done * size, std::min(per_piece, count - done) * size));
    }
  }
}

const Layout& Inputs::layout(const std::string& input) const {
  return arrays.contains(input) ? arrays.at(input)->layout() : sequences.at(input)->layout;
}

ArrayView<const float> Inputs::view_of_images(const std::string& input, std::int64_t first,
                                              std::int64_t count,
                                              std::vector<float>& scratch) const {
  const Extent extent = layout(input).extent();
  const std::int64_t pixels = extent.x * extent.y;
  if (arrays.contains(input)) return view(input).subspan(first * pixels, count * pixels);
  scratch.resize(count * pixels);
  sequences.at(input)->read(first, scratch);
  return scratch;
}

void require_as_found(const Settings& given, const Settings& found) {
  for (const auto& [name, value] : found.values()) {
    if (!given.has(name) || given.text(name) == value) continue;
    throw bad_input(fmt::format("its {0} is {1}; leave out `{0}`", name, value));
  }
}

Settings sized_by(const std::vector<std::string>& images, const std::string& size, Settings given,
                  const Inputs& files) {
  std::string cure = "; leave out `" + size + "`";
  for (const std::string& input : images) {
    if (!files.arrays.contains(input)) continue;
    const Layout& layout = files.arrays.at(input)->layout();
    const Extent image{layout.extent().x, layout.extent().y};
    const std::string sides = fmt::format("{}x{}", image.x, image.y);
    if (image.count() != layout.count()) {
      throw bad_input(fmt::format("{}: an image has the axes [y][x], and this has shape {}",
                                  given.text(input), format_shape(layout.shape)));
    }
    if (given.has(size) && given.text(size) != sides) {
      throw bad_input(fmt::format("{}: its size is {}{}", given.text(input), sides, cure));
    }
    given.set(size, sides);
    cure = fmt::format(", and that of {} is {}", given.text(input), sides);
  }
  return given;
}

}  // namespace triptych
