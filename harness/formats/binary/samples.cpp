#include "harness/formats/binary/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

namespace triptych {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const double fraction = bits & 1023;
    const double sign = (bits >> 15) != 0 ? -1 : 1;
    if (exponent == 31) return fraction == 0 ? sign * INFINITY : NAN;
    if (exponent == 0) return sign * std::ldexp(fraction, -24);
    return sign * std::ldexp(1024 + fraction, exponent - 25);
  }
};

template <class Value>
using Converter = void (*)(const std::byte*, std::span<Value>);

template <class Sample, class Value>
void convert(const std::byte* bytes, std::span<Value> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Sample sample{};
    std::memcpy(&sample, bytes + i * sizeof(Sample), sizeof(Sample));
    values[i] = static_cast<Value>(static_cast<double>(sample));
  }
}

// By a type's kind and bytes.
template <class Value>
const std::map<std::pair<char, int>, Converter<Value>>& converters() {
  static const std::map<std::pair<char, int>, Converter<Value>> by_type{
      {{'b', 1}, convert<std::uint8_t>},  {{'i', 1}, convert<std::int8_t>},
      {{'u', 1}, convert<std::uint8_t>},  {{'i', 2}, convert<std::int16_t>},
      {{'u', 2}, convert<std::uint16_t>}, {{'i', 4}, convert<std::int32_t>},
      {{'u', 4}, convert<std::uint32_t>}, {{'i', 8}, convert<std::int64_t>},
      {{'u', 8}, convert<std::uint64_t>}, {{'f', 2}, convert<Half>},
      {{'f', 4}, convert<float>},         {{'f', 8}, convert<double>}};
  return by_type;
}

void swap_bytes(std::span<std::byte> bytes, std::size_t width) {
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    std::ranges::reverse(bytes.subspan(at, width));
  }
}

}  // namespace

bool SampleType::readable() const {
  return converters<float>().contains({kind, bytes});
}

std::string SampleType::name() const {
  const std::map<char, const char*> names{
      {'b', "bool"}, {'i', "int"}, {'u', "uint"}, {'f', "float"}};
  return fmt::format("{}{}", names.contains(kind) ? names.at(kind) : "unknown", 8 * bytes);
}

void Rescaling::apply(std::span<float> values) const {
  if (!changes_values()) return;
  for (float& value : values) value = static_cast<float>(slope * value + intercept);
}

std::optional<SampleType> integer_type(const std::string& name) {
  if (!name.starts_with("int") && !name.starts_with("uint")) return std::nullopt;
  for (const char kind : {'i', 'u'}) {
    for (const int bytes : {1, 2, 4, 8}) {
      if (const SampleType type{kind, bytes}; type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::vector<std::byte> encode_samples(std::span<const float> values, SampleType type) {
  const std::span<const std::byte> floats = std::as_bytes(values);
  if (type.kind == 'f') return {floats.begin(), floats.end()};
  std::vector<std::byte> bytes(values.size() * type.bytes);
  auto next = bytes.begin();
  for (const float value : values) {
    const std::uint64_t bits =
        value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
    for (int byte = 0; byte < type.bytes; ++byte)
      *next++ = static_cast<std::byte>(bits >> 8 * byte);
  }
  return bytes;
}

template <class Value>
void read_samples(const ByteSource& source, SampleType type, std::span<Value> values) {
  constexpr std::size_t kChunk = 1 << 16;
  const Converter<Value> to_values = converters<Value>().at({type.kind, type.bytes});
  std::vector<std::byte> bytes;
  for (std::size_t first = 0; first < values.size(); first += kChunk) {
    const std::span<Value> chunk = values.subspan(first, std::min(kChunk, values.size() - first));
    bytes.resize(chunk.size() * type.bytes);
    source(bytes);
    if (type.big_endian) swap_bytes(bytes, type.bytes);
    to_values(bytes.data(), chunk);
  }
}

template void read_samples(const ByteSource&, SampleType, std::span<float>);
template void read_samples(const ByteSource&, SampleType, std::span<double>);

void read_samples(const ByteSource& source, SampleType type, std::span<std::uint16_t> values) {
  const std::span<std::byte> bytes = std::as_writable_bytes(values);
  source(bytes);
  if (type.big_endian) swap_bytes(bytes, type.bytes);
}

ByteSource rest_of(InputFile& file, SampleType type, const Layout& layout) {
  const std::int64_t needed = layout.count() * type.bytes;
  if (needed != file.bytes_left()) {
    throw bad_input(fmt::format("{}: shape {} of {} takes {} bytes, but the file holds {}",
                                file.path().string(), format_shape(layout.shape), type.name(),
                                needed, std::max<std::int64_t>(0, file.bytes_left())));
  }
  return [&file](std::span<std::byte> bytes) { file.read(bytes); };
}

std::string check_trailing_bytes(const Path& path, std::int64_t bytes, const Layout& layout,
                                 SampleType type) {
  constexpr std::int64_t kLargestPadding = 1024;
  const Extent extent = layout.without_vectors().extent();
  if (bytes < std::max(kLargestPadding, extent.x * extent.y * type.bytes))
    return fmt::format("the last {} bytes follow its values, and are left out", bytes);
  throw bad_input(
      fmt::format("{}: it holds {} bytes more than shape {} of {} takes; correct its header",
                  path.string(), bytes, format_shape(layout.shape), type.name()));
}

void require_may_hold(const Path& path, const Layout& layout, SampleType type, double max_ratio) {
  const double max_bytes = max_ratio * static_cast<double>(file_size(path));
  if (static_cast<double>(layout.count()) * type.bytes <= max_bytes) return;
  throw bad_input(fmt::format("{}: the file is too short for shape {} of {}", path.string(),
                              format_shape(layout.shape), type.name()));
}

ByteSource from_memory(std::span<const std::byte> bytes) {
  return [bytes](std::span<std::byte> next) mutable {
    std::ranges::copy(bytes.first(next.size()), next.begin());
    bytes = bytes.subspan(next.size());
  };
}

Array read_samples(const ByteSource& source, SampleType type, const Layout& layout) {
  Array array(layout);
  read_samples(source, type, array.values());
  return array;
}

}  // namespace triptych
