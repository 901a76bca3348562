// An array whose values lie in a file uncompressed and in order, so that any item can be read
// alone.
#pragma once

#include <string>
#include <vector>

#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/samples.hpp"

namespace triptych {

struct RawArray {
  Path path;
  std::string format;
  SampleType type;
  Layout layout;
  std::int64_t offset = 0;  // in bytes, of the first value
  std::int64_t gap = 0;     // in bytes, between one item and the next
  std::vector<std::string> warnings;

  // Throws if a file of that length is too short or far too long, and warns of a few extra bytes.
  void fit_to_file(std::int64_t file_bytes);
  // As float, or as uint16 if that is their type.
  template <class Value>
  void read(std::int64_t first_item, std::span<Value> items) const;
  [[nodiscard]] SequenceFile as_sequence() const;
  [[nodiscard]] ArrayFile read_whole() const { return as_sequence().read_whole(); }

 private:
  template <class Value>
  void read_in_order(std::int64_t first_item, std::span<Value> items) const;
};

}  // namespace triptych
