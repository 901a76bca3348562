// The numbers in a binary file, of any type and byte order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/array.hpp"
#include "harness/system/file.hpp"

namespace triptych {

struct SampleType {
  char kind = 'f';  // NumPy's letter: b, i, u or f
  int bytes = 4;
  bool big_endian = false;

  [[nodiscard]] bool readable() const;
  // As NumPy names it: "int16".
  [[nodiscard]] std::string name() const;
};

// The linear map that a header applies to the stored values.
struct Rescaling {
  double slope = 1;
  double intercept = 0;

  bool operator==(const Rescaling&) const = default;
  [[nodiscard]] bool changes_values() const { return *this != Rescaling{}; }
  void apply(std::span<float> values) const;
};

// Parses a name such as "int16". Nothing unless it names an integer type.
std::optional<SampleType> integer_type(const std::string& name);
// The type that an array is saved as, in formats that support every type.
inline SampleType saved_type(const Layout& layout) {
  return integer_type(layout.integer_type).value_or(SampleType{});
}
// Encodes as little-endian. The type is float32, or an integer type that holds every value.
std::vector<std::byte> encode_samples(std::span<const float> values, SampleType type);

// Fills the span with the next bytes, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

// Reads from the rest of the file. Throws at once unless that has exactly the array's size.
ByteSource rest_of(InputFile& file, SampleType type, const Layout& layout);

// Returns a warning about `bytes` trailing bytes, for formats that allow them. Throws if they could
// hold another image, since the header is then wrong.
std::string check_trailing_bytes(const Path& path, std::int64_t bytes, const Layout& layout,
                                 SampleType type);

// Deflate's maximum compression ratio.
inline constexpr double kMaxDeflation = 1032;

// Throws unless the file is long enough for the array at a compression ratio of `max_ratio`. This
// catches a false header before any memory is allocated.
void require_may_hold(const Path& path, const Layout& layout, SampleType type, double max_ratio);

// From the start of `bytes`, which must hold all that is asked for.
ByteSource from_memory(std::span<const std::byte> bytes);

// The 32-bit field at `offset` of a header.
template <class Value>
Value field_at(std::string_view header, std::size_t offset, bool big_endian) {
  std::array<char, sizeof(Value)> bytes{};
  for (char& byte : bytes) byte = header.at(offset++);
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Value>(bytes);
}

// Writes a field of a header, little-endian.
template <class Value>
void set_field(std::string& header, std::size_t offset, Value value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Value)>>(value);
  header.replace(offset, bytes.size(), bytes.data(), bytes.size());
}

// For float and double.
template <class Value>
void read_samples(const ByteSource& source, SampleType type, std::span<Value> values);
// For a `type` that is uint16, in either byte order.
void read_samples(const ByteSource& source, SampleType type, std::span<std::uint16_t> values);
Array read_samples(const ByteSource& source, SampleType type, const Layout& layout);

}  // namespace triptych
