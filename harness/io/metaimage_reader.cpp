#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "algorithms/text.hpp"
#include "harness/io/colour.hpp"
#include "harness/io/metaimage.hpp"
#include "harness/io/samples.hpp"
#include "harness/io/zlib_stream.hpp"

namespace triptych {
namespace {

// Lines of "Key = value", of which ElementDataFile is the last.
class MetaFields {
 public:
  explicit MetaFields(InputFile& file) {
    while (!has("ElementDataFile")) {
      if (file.bytes_left() == 0) {
        throw bad_input("not a MetaImage header in ASCII or UTF-8: it has no ElementDataFile");
      }
      const std::string line = replace_all(file.read_line(), kByteOrderMark, "");
      const std::size_t equals = line.find('=');
      if (equals == std::string::npos) continue;
      values_[to_lower(trim(line.substr(0, equals)))] = trim(line.substr(equals + 1));
    }
  }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(to_lower(key)); }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!has(key)) throw bad_input("its header has no " + key);
    return values_.at(to_lower(key));
  }

  [[nodiscard]] bool is_true(const std::string& key) const {
    if (!has(key)) return false;
    const std::string value = to_lower(text(key));
    if (!contains(std::array{"true", "1", "false", "0"}, value)) {
      throw bad_input(fmt::format("{} is '{}', not True or False", key, text(key)));
    }
    return value == "true" || value == "1";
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

struct MetaHeader {
  Layout layout;
  SampleType type;
  bool compressed = false;
  std::int64_t bytes_to_skip = 0;  // −1 where the values are the last bytes of their file
  std::string data_file;           // empty where they follow the header
};

Layout parse_layout(const MetaFields& fields) {
  Layout layout;
  for (const double side : fields.numbers("DimSize")) {
    if (side < 1 || side > 0x1p53 || side != std::floor(side)) {
      throw bad_input("DimSize has a side of " + format_number(side));
    }
    layout.shape.insert(layout.shape.begin(), std::llround(side));
  }
  if (layout.shape.empty() || fields.text("NDims") != std::to_string(layout.shape.size())) {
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
  const auto found = types.find(to_lower(fields.text("ElementType")));
  if (found == types.end()) {
    throw bad_input(
        fmt::format("ElementType {} is not a plain number", fields.text("ElementType")));
  }
  SampleType type = found->second;
  type.big_endian =
      fields.is_true("BinaryDataByteOrderMSB") || fields.is_true("ElementByteOrderMSB");
  return type;
}

void refuse_other_kinds(const MetaFields& fields) {
  if (fields.has("BinaryData") && !fields.is_true("BinaryData")) {
    throw bad_input("its values are text (BinaryData = False); save it as binary");
  }
  const std::vector<std::string> words = split_words(fields.text("ElementDataFile"));
  if (words.empty()) throw bad_input("ElementDataFile names no file");
  if (words.front() == "LIST" || (words.size() > 3 && contains(words.front(), '%'))) {
    throw bad_input("its slices lie in separate files; save it as a single .mha");
  }
}

// Of the first of the keys that is there, which must have so many.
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

MetaHeader parse_header(const MetaFields& fields) {
  refuse_other_kinds(fields);
  MetaHeader header{.layout = parse_layout(fields),
                    .type = parse_element_type(fields),
                    .compressed = fields.is_true("CompressedData")};
  for (const double bytes : fields.numbers("HeaderSize")) {
    header.bytes_to_skip = std::llround(bytes);
  }
  if (to_lower(fields.text("ElementDataFile")) != "local") {
    header.data_file = replace_all(fields.text("ElementDataFile"), "\\", "/");
  }
  header.layout.placement = parse_placement(fields, header.layout.shape.size());
  header.layout = with_channels(header.layout, fields);
  return header;
}

Array read_elements(InputFile& file, const MetaHeader& header) {
  const std::int64_t bytes = header.layout.count() * header.type.bytes;
  if (header.bytes_to_skip >= 0) file.skip(header.bytes_to_skip);
  if (!header.compressed) {
    if (header.bytes_to_skip < 0) file.skip(std::max<std::int64_t>(0, file.bytes_left() - bytes));
    return read_samples(rest_of(file, header.type, header.layout), header.type, header.layout);
  }
  require_may_hold(file.path(), header.layout, header.type, kMostDeflation);
  Inflater inflater(file);
  Array array = read_samples([&](std::span<std::byte> next) { inflater.read(next); }, header.type,
                             header.layout);
  inflater.finish();
  return array;
}

}  // namespace

ArrayFile read_metaimage(const Path& path) {
  InputFile file(path);
  const MetaHeader header = within(path.string(), [&] { return parse_header(MetaFields(file)); });
  if (!header.data_file.empty()) {
    file = within(path.string(), [&] { return InputFile(path.parent_path() / header.data_file); });
  }
  ArrayFile read{read_elements(file, header),
                 header.compressed ? "MetaImage, compressed" : "MetaImage",
                 header.type.name(),
                 {file.path()}};
  return is_colour(header.layout, header.type) ? as_grey(std::move(read)) : std::move(read);
}

}  // namespace triptych
