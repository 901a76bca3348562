#include "algorithms/inputs.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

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
          .help = "An image (.npy, .mha, .mhd, .tif), in place of a synthetic one"};
}

Settings sized_by(const std::string& input, Settings given, const Inputs& files) {
  if (!files.arrays.contains(input)) return given;
  const Layout& layout = files.arrays.at(input)->layout();
  const Extent image{layout.extent().x, layout.extent().y};
  const std::string size = fmt::format("{}x{}", image.x, image.y);
  if (image.count() != layout.count()) {
    throw bad_input(fmt::format("{}: an image has the axes [y][x], and this has shape {}",
                                given.text(input), format_shape(layout.shape)));
  }
  if (given.has("size") && given.text("size") != size) {
    throw bad_input(fmt::format("{}: its size is {}; leave out --size", given.text(input), size));
  }
  given.set("size", size);
  return given;
}

}  // namespace triptych
