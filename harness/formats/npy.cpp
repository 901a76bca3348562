#include "harness/formats/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backends/support/host_memory.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/binary/axis_order.hpp"
#include "harness/formats/binary/samples.hpp"

namespace triptych {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// The header is a Python dictionary. This returns it without spaces, and with one kind of quote.
std::string read_npy_header(InputFile& file) {
  if (file.bytes_left() < 10 || file.read_string(kMagic.size()) != kMagic) {
    throw bad_input(file.path().string() + ": not a .npy file, as numpy.save writes them");
  }
  const bool first_version = file.read_string(2).front() == 1;
  std::uint32_t length = 0;
  file.read(std::as_writable_bytes(std::span(&length, 1)).first(first_version ? 2 : 4));
  return replace_all(join(split_words(file.read_string(length)), ""), "\"", "'");
}

// What follows `opening` in the header, up to `closing`.
std::string field(const std::string& header, const std::string& opening, char closing) {
  const std::size_t start = header.find(opening);
  if (start == std::string::npos) throw bad_input("its header describes no array of plain numbers");
  return split(header.substr(start + opening.size()), closing).front();
}

// For a complex dtype, returns the type of each component.
SampleType parse_dtype(const std::string& descr) {
  if (descr.size() > 2 && descr.size() < 5) {
    const auto bytes = static_cast<int>(to_number(descr.substr(2)).value_or(0));
    const bool complex = descr[1] == 'c';
    const SampleType type{complex ? 'f' : descr[1], complex ? bytes / 2 : bytes, descr[0] == '>'};
    if (type.readable()) return type;
  }
  throw bad_input(fmt::format(
      "its dtype '{}' is not an integer or a float of up to 64 bits, or a complex number of two",
      descr));
}

std::vector<std::int64_t> parse_shape(const std::string& header) {
  std::vector<std::int64_t> shape;
  for (const std::string& piece : split(field(header, "'shape':(", ')'), ',')) {
    if (piece.empty()) continue;
    const double side = parse_number(replace_all(piece, "L", ""));  // Python 2 wrote 64L.
    if (side < 1 || side > 0x1p53) throw bad_input("its array has a side of " + piece);
    shape.push_back(std::llround(side));
  }
  constexpr std::size_t kMaxAxes = 64;  // as in NumPy
  if (shape.size() > kMaxAxes) throw bad_input(fmt::format("it has more than {} axes", kMaxAxes));
  if (shape.empty()) shape.push_back(1);
  return shape;
}

struct Description {
  SampleType type;
  Layout layout;
  bool fortran_order;  // The first axis is stored fastest.

  [[nodiscard]] bool is_complex() const { return layout.vectors == Vectors::complex; }
  [[nodiscard]] std::string dtype() const {
    return is_complex() ? fmt::format("complex{}", 16 * type.bytes) : type.name();
  }
};

Description read_description(InputFile& file) {
  const std::string header = read_npy_header(file);
  return within(file.path().string(), [&] {
    const std::string descr = field(header, "'descr':'", '\'');
    const SampleType type = parse_dtype(descr);
    const Layout numbers{.shape = parse_shape(header)};
    return Description{type, descr[1] == 'c' ? numbers.with_vectors(2, Vectors::complex) : numbers,
                       header.find("'fortran_order':True") != std::string::npos};
  });
}

template <class Value>
void read_npy_values(const ByteSource& source, const Description& description,
                     std::span<Value> values) {
  read_samples(source, description.type, values);
  if (!description.fortran_order) return;

  require_host_memory(values.size_bytes(), "reordering a Fortran array");
  const std::vector<Value> file(values.begin(), values.end());
  std::vector<int> ranks(description.layout.shape.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  if (description.is_complex()) ranks.back() = -1;
  for_each_stored(description.layout.shape, ranks,
                  [&](std::int64_t index, std::int64_t stored) { values[index] = file[stored]; });
}

std::string npy_header(const Layout& layout) {
  const bool complex = layout.vectors == Vectors::complex;
  const SampleType type = saved_type(layout);
  const char order = type.bytes == 1 ? '|' : '<';
  return fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}",
                     complex ? "<c8" : fmt::format("{}{}{}", order, type.kind, type.bytes),
                     format_shape((complex ? layout.without_vectors() : layout).shape));
}

class NpyWriter final : public ArrayWriter {
 public:
  NpyWriter(const Path& path, const Layout& layout) : file_(path), type_(saved_type(layout)) {
    constexpr std::size_t kPreamble = 10;
    constexpr std::size_t kAlignment = 64;
    file_.reserve_room(layout.count() * type_.bytes);
    std::string header = npy_header(layout);
    header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ');
    header += '\n';
    const std::array<std::uint16_t, 2> version_and_length{
        1, static_cast<std::uint16_t>(header.size())};
    file_.write(kMagic);
    file_.write(std::as_bytes(std::span(version_and_length)));
    file_.write(header);
  }

  void append(std::span<const float> values) override {
    if (type_.kind == 'f') {
      file_.write(std::as_bytes(values));
    } else {
      file_.write(encode_samples(values, type_));
    }
  }

  void finish() override { file_.commit(); }

 private:
  OutputFile file_;
  SampleType type_;
};

}  // namespace

ArrayFile read_npy(const Path& path) {
  if (const std::optional<RawArray> raw = locate_npy(path)) return raw->read_whole();
  InputFile file(path);
  const Description description = read_description(file);
  const ByteSource source = rest_of(file, description.type, description.layout);
  Array array(description.layout);
  read_npy_values(source, description, array.values());
  return {std::move(array), "npy", description.dtype(), {path}, {}};
}

std::optional<RawArray> locate_npy(const Path& path) {
  InputFile file(path);
  const std::int64_t file_bytes = file.bytes_left();
  const auto [type, layout, fortran_order] = read_description(file);
  if (fortran_order || layout.vectors != Vectors::none) return std::nullopt;
  rest_of(file, type, layout);  // Throws unless the length is right.
  return RawArray{path, "npy", type, layout, file_bytes - file.bytes_left()};
}

NumberTable read_npy_table(const Path& path) {
  InputFile file(path);
  const Description description = read_description(file);
  const ByteSource source = rest_of(file, description.type, description.layout);
  if (description.is_complex()) throw bad_input(path.string() + ": a table holds real numbers");
  require_host_memory(description.layout.count() * 2 * kFloatBytes, path.string());
  NumberTable table{description.layout.shape, std::vector<double>(description.layout.count())};
  read_npy_values<double>(source, description, table.values);
  return table;
}

std::unique_ptr<ArrayWriter> open_npy_writer(const Path& path, const Layout& layout) {
  return std::make_unique<NpyWriter>(path, layout);
}

}  // namespace triptych
