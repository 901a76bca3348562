#include "harness/formats/medical/metaimage_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/support/text.hpp"
#include "harness/formats/images/file_series.hpp"

namespace triptych {
namespace {

// Parsing stops at an ElementDataFile of LOCAL or LIST, since values or file names follow it.
class MetaFields {
 public:
  explicit MetaFields(InputFile& file) {
    while (file.bytes_left() > 0 && !is_local() && !is_list()) {
      const std::string line = replace_all(file.read_line(), kByteOrderMark, "");
      const std::size_t sign = line.find_first_of("=:");
      if (sign == std::string::npos || line.starts_with('#')) continue;
      values_[to_lower(trim(line.substr(0, sign)))] = trim(line.substr(sign + 1));
    }
    if (!has("ElementDataFile")) {
      throw bad_input("not a MetaImage header in ASCII or UTF-8: it has no ElementDataFile");
    }
  }

  [[nodiscard]] bool is_local() const {
    return has("ElementDataFile") && to_lower(text("ElementDataFile")) == "local";
  }

  [[nodiscard]] bool is_list() const {
    return has("ElementDataFile") && (text("ElementDataFile") + " ").starts_with("LIST ");
  }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(to_lower(key)); }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!has(key)) throw bad_input("its header has no " + key);
    return values_.at(to_lower(key));
  }

  [[nodiscard]] bool is_true(const std::string& key) const {
    if (!has(key)) return false;
    const std::string value = to_lower(text(key));
    if (!contains(std::array{"true", "t", "1", "false", "f", "0"}, value)) {
      throw bad_input(fmt::format("{} is '{}', not True or False", key, text(key)));
    }
    return value.starts_with('t') || value == "1";
  }

  // None if the key is absent.
  [[nodiscard]] std::vector<double> numbers(const std::string& key) const {
    std::vector<double> numbers;
    for (const std::string& word : split_words(has(key) ? text(key) : "")) {
      numbers.push_back(within(key, [&] { return parse_number(word); }));
    }
    return numbers;
  }

 private:
  std::map<std::string, std::string> values_;
};

Layout parse_layout(const MetaFields& fields) {
  Layout layout;
  for (const double side : fields.numbers("DimSize")) {
    if (side < 1 || side > 0x1p53 || side != std::floor(side)) {
      throw bad_input("DimSize has a side of " + format_number(side));
    }
    layout.shape.insert(layout.shape.begin(), std::llround(side));
  }
  if (layout.shape.empty() || to_number(fields.text("NDims")) != layout.shape.size()) {
    throw bad_input("DimSize must have as many sides as NDims says");
  }
  const char* key = fields.has("ElementSpacing") ? "ElementSpacing" : "ElementSize";
  layout.spacing = fields.numbers(key);
  std::ranges::reverse(layout.spacing);
  if (fields.has(key) &&
      (layout.spacing.size() != layout.shape.size() || std::ranges::min(layout.spacing) <= 0)) {
    throw bad_input(fmt::format("{} must have one positive number per axis", key));
  }
  return layout;
}

SampleType parse_element_type(const MetaFields& fields) {
  const std::map<std::string, SampleType> types{
      {"met_char", {'i', 1}},       {"met_uchar", {'u', 1}}, {"met_short", {'i', 2}},
      {"met_ushort", {'u', 2}},     {"met_int", {'i', 4}},   {"met_uint", {'u', 4}},
      {"met_long", {'i', 4}},       {"met_ulong", {'u', 4}}, {"met_long_long", {'i', 8}},
      {"met_ulong_long", {'u', 8}}, {"met_float", {'f', 4}}, {"met_double", {'f', 8}}};
  const auto found = types.find(replace_all(to_lower(fields.text("ElementType")), "_array", ""));
  if (found == types.end()) {
    throw bad_input(
        fmt::format("ElementType {} is not a plain number", fields.text("ElementType")));
  }
  SampleType type = found->second;
  type.big_endian =
      fields.is_true("BinaryDataByteOrderMSB") || fields.is_true("ElementByteOrderMSB");
  return type;
}

// As printf would, from a pattern with one %d, %3d or %03d.
std::string numbered_name(const std::string& pattern, std::int64_t number) {
  const std::size_t from = pattern.find('%');
  const std::size_t to = pattern.find_first_not_of("0123456789.", from + 1);
  const std::string width = pattern.substr(from + 1, to - from - 1);
  if (to == std::string::npos || !contains(std::string_view("diu"), pattern[to]) ||
      width.size() > 3) {
    throw bad_input(fmt::format("'{}' has no place for a number, such as %03d", pattern));
  }
  const auto digits = static_cast<int>(to_number(replace_all(width, ".", "")).value_or(1));
  const bool zeros = width.starts_with('0') || width.starts_with('.');
  const std::string text =
      zeros ? fmt::format("{:0{}}", number, digits) : fmt::format("{:{}}", number, digits);
  return pattern.substr(0, from) + text + pattern.substr(to + 1);
}

// From "slice%03d.raw FIRST LAST STEP", which may end early. None if it is a plain name.
std::vector<std::string> numbered_names(const std::string& value, std::int64_t slices) {
  std::vector<std::string> words = split_words(value);
  std::vector<std::int64_t> range;
  for (; range.size() < 3 && !words.empty() && to_number(words.back()); words.pop_back())
    range.insert(range.begin(), std::llround(std::clamp(parse_number(words.back()), -1e9, 1e9)));
  const std::string pattern = join(words, " ");
  if (range.empty() || !contains(pattern, '%')) return {};
  const std::int64_t step = range.size() == 3 ? range[2] : 1;
  const std::int64_t listed =
      range.size() == 1 || step == 0 ? slices : (range[1] - range[0]) / step + 1;
  if (listed != slices || step == 0) {
    throw bad_input(fmt::format("ElementDataFile numbers {} files, but DimSize has {} slices",
                                step == 0 ? 0 : listed, slices));
  }
  require_few_enough_files(slices);
  std::vector<std::string> names;
  for (std::int64_t slice = 0; slice < slices; ++slice)
    names.push_back(numbered_name(pattern, range[0] + slice * step));
  return names;
}

// After "LIST", each file holds one slice, and after "LIST 2D" an image of two axes.
std::vector<std::string> listed_names(InputFile& file, const std::string& value,
                                      std::vector<std::int64_t> shape) {
  const std::string given = trim(replace_all(to_lower(value.substr(4)), "d", ""));
  const auto axes = static_cast<double>(shape.size());
  const double axes_in_each = given.empty() ? axes - 1 : to_number(given).value_or(-1);
  if (axes_in_each < 0 || axes_in_each > axes)
    throw bad_input(fmt::format("'{}' does not fit NDims", value));
  shape.resize(std::lround(axes - axes_in_each));
  const std::int64_t wanted = Layout{.shape = shape}.count();
  require_few_enough_files(wanted);
  std::vector<std::string> names;
  while (file.bytes_left() > 0) {
    if (const std::string name = trim(file.read_line()); !name.empty()) names.push_back(name);
  }
  if (std::ssize(names) == wanted) return names;
  throw bad_input(
      fmt::format("it lists {}, but DimSize needs {}", counted(names.size(), "file"), wanted));
}

std::vector<Path> find_data_files(InputFile& file, const MetaFields& fields, const Layout& image) {
  const std::string& value = fields.text("ElementDataFile");
  if (value.empty()) throw bad_input("ElementDataFile names no file");
  if (fields.is_local()) return {};
  std::vector<std::string> names = fields.is_list() ? listed_names(file, value, image.shape)
                                                    : numbered_names(value, image.item_count());
  if (names.empty()) names.push_back(value);
  std::vector<Path> paths;
  for (const std::string& name : names)
    paths.push_back(file.path().parent_path() / replace_all(name, "\\", "/"));
  return paths;
}

// The numbers under the first of `keys` that is present. Throws unless there are `count`.
std::vector<double> numbers_of(const MetaFields& fields, const std::vector<std::string>& keys,
                               std::size_t count) {
  for (const std::string& key : keys) {
    if (!fields.has(key)) continue;
    if (fields.numbers(key).size() == count) return fields.numbers(key);
    throw bad_input(fmt::format("{} must have {}", key, counted(count, "number")));
  }
  return {};
}

Placement parse_placement(const MetaFields& fields, std::size_t axes) {
  const auto vector_at = [axes](const std::vector<double>& numbers, std::size_t first) {
    const auto part = [&](std::size_t axis) { return axis < axes ? numbers[first + axis] : 0; };
    return Vec3d{part(0), part(1), part(2)};
  };
  Placement placement;
  const auto origin = numbers_of(fields, {"Offset", "Position", "Origin"}, axes);
  if (!origin.empty()) placement.origin = vector_at(origin, 0);
  const auto matrix =
      numbers_of(fields, {"TransformMatrix", "Orientation", "Rotation"}, axes * axes);
  for (std::size_t axis = 0; axis < std::min<std::size_t>(axes, 3) && !matrix.empty(); ++axis) {
    placement.axes.at(axis) = vector_at(matrix, axis * axes);
  }
  const auto& [x, y, z] = placement.axes;
  if (axes <= 3 && dot(x, cross(y, z)) == 0) throw bad_input("its TransformMatrix has no inverse");
  return placement;
}

Layout with_channels(const Layout& layout, const MetaFields& fields) {
  const std::vector<double> given = numbers_of(fields, {"ElementNumberOfChannels"}, 1);
  if (given.empty() || given.front() == 1) return layout;
  if (!contains(std::array{2, 3, 4}, given.front())) {
    throw bad_input(fmt::format("it has {} channels, and up to 4 are read", given.front()));
  }
  return layout.with_vectors(std::llround(given.front()), Vectors::physical);
}

}  // namespace

MetaHeader read_metaimage_header(InputFile& file) {
  const MetaFields fields(file);
  MetaHeader header{.layout = parse_layout(fields),
                    .type = parse_element_type(fields),
                    .compressed = fields.is_true("CompressedData"),
                    .is_text = fields.has("BinaryData") && !fields.is_true("BinaryData")};
  for (const double bytes : numbers_of(fields, {"HeaderSize"}, 1))
    header.header_size = std::llround(std::clamp(bytes, -1.0, 0x1p53));
  for (const double slope : numbers_of(fields, {"ElementToIntensityFunctionSlope"}, 1))
    header.rescaling.slope = slope;
  for (const double offset : numbers_of(fields, {"ElementToIntensityFunctionOffset"}, 1))
    header.rescaling.intercept = offset;
  header.data_files = find_data_files(file, fields, header.layout);
  header.layout.placement = parse_placement(fields, header.layout.shape.size());
  header.layout = with_channels(header.layout, fields);
  return header;
}

}  // namespace triptych
