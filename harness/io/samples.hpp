// The numbers in a binary file, of any type and byte order.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "backends/array.hpp"
#include "harness/io/file.hpp"

namespace triptych {

struct SampleType {
  char kind = 'f';  // NumPy's letter: b, i, u or f
  int bytes = 4;
  bool big_endian = false;

  [[nodiscard]] bool readable() const;
  // As NumPy names it: "int16".
  [[nodiscard]] std::string name() const;
};

// Fills the span with the next bytes, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

// Throws at once if what is left of the file is not as long as such an array.
ByteSource rest_of(InputFile& file, SampleType type, const Layout& layout);

// From the start of `bytes`, which must hold all that is asked for.
ByteSource from_memory(std::span<const std::byte> bytes);

// For float and double.
template <class Value>
void read_samples(const ByteSource& source, SampleType type, std::span<Value> values);
Array read_samples(const ByteSource& source, SampleType type, const Layout& layout);

}  // namespace triptych
