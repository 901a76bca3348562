// The numbers in a binary file, of any type and byte order, as float32.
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

Array read_samples(const ByteSource& source, SampleType type, Layout layout);
// From the rest of a file. Throws before allocating anything if that is of another length.
Array read_samples(InputFile& file, SampleType type, Layout layout);

}  // namespace triptych
