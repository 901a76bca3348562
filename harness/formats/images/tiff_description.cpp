#include "harness/formats/images/tiff_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// What follows `key`, up to one of the `ends`. Empty if the key is not there.
std::string text_after(const std::string& text, const std::string& key, const char* ends) {
  const std::size_t found = text.find(key);
  if (found == std::string::npos) return "";
  const std::size_t from = found + key.size();
  return trim(text.substr(from, text.find_first_of(ends, from) - from));
}

std::int64_t count_in(const std::string& text) {
  return std::llround(std::clamp(to_number(text).value_or(0), 0.0, 0x1p31));
}

struct StackAxis {
  std::int64_t length;
  std::string name;
};

// Saved from tifffile, a plain stack may be labelled as channels alone.
void require_one_axis(const std::vector<StackAxis>& axes) {
  std::vector<std::string> long_ones;
  for (const auto& [length, name] : axes) {
    if (length > 1) long_ones.push_back(fmt::format("{} {}", length, name));
  }
  if (long_ones.size() < 2) return;
  throw bad_input(fmt::format("its pages lie along several axes, {}; save one as a plain stack",
                              join(long_ones, " by ")));
}

TiffDescription parse_imagej(const std::string& text) {
  const auto value = [&](const std::string& key) {
    return text_after(text, "\n" + key + "=", "\n");
  };
  require_one_axis({{count_in(value("frames")), "times"},
                    {count_in(value("slices")), "planes"},
                    {count_in(value("channels")), "channels"}});
  TiffDescription description{.is_from_imagej = true, .imagej_images = count_in(value("images"))};
  // Function 0 is a straight line, which is also how ImageJ keeps signed 16-bit values.
  if (value("cf") == "0") {
    description.calibration = within("its calibration", [&] {
      return Rescaling{.slope = parse_number(value("c1")), .intercept = parse_number(value("c0"))};
    });
  } else if (!value("cf").empty()) {
    throw bad_input("ImageJ has calibrated it by a curve; convert it to 32-bit there");
  }
  return description;
}

void require_plain_ome(const std::string& text, const Layout& page) {
  const std::string xml = replace_all(text, "'", "\"");
  const auto length = [&](char axis) {
    return count_in(text_after(xml, fmt::format(" Size{}=\"", axis), "\""));
  };
  const bool is_stack = length('T') > 1 || length('Z') > 1;
  if (is_stack && xml.find("<Pixels ") != xml.rfind("<Pixels "))
    throw bad_input("it holds several OME series; save one as a plain stack");
  require_one_axis({{length('T'), "times"},
                    {length('Z'), "planes"},
                    {length('C') / page.shape.back(), "channels"}});
}

// tifffile gives the whole array's shape, in JSON.
void require_plain_shape(const std::string& text, const Layout& page) {
  if (text.find("\"truncated\": true") != std::string::npos)
    throw bad_input("it lists only the first of its pages; save it as a plain stack");
  const std::string shape = text_after(text, "\"shape\": [", "]");
  const auto is_long = [](const std::string& side) { return count_in(trim(side)) > 1; };
  const auto axes_in_page = std::ssize(page.shape) - std::ranges::count(page.shape, 1);
  if (std::ranges::count_if(split(shape, ','), is_long) <= axes_in_page + 1) return;
  throw bad_input(fmt::format(
      "its pages lie along several axes, in shape ({}); save one as a plain stack", shape));
}

}  // namespace

TiffDescription parse_tiff_description(const std::string& text, const Layout& page) {
  if (text.starts_with("ImageJ=")) return parse_imagej(text);
  if (text.find("<OME") != std::string::npos) require_plain_ome(text, page);
  if (text.starts_with('{')) require_plain_shape(text, page);
  return {};
}

// With `images=`, ImageJ would expect the pages' values end to end, which libtiff does not write.
std::string describe_spacing_for_imagej(const Layout& layout) {
  std::string text = "ImageJ=1.11a\nunit=cm\n";
  if (layout.shape.size() != 3 || layout.is_stack) return text;
  return text + fmt::format("slices={}\nspacing={:.12g}\n", layout.item_count(),
                            layout.spacing.front() / kMillimetresPerCentimetre);
}

}  // namespace triptych
