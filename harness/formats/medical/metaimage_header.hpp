// What a MetaImage's lines of "Key = value" say.
#pragma once

#include <optional>
#include <vector>

#include "harness/formats/binary/samples.hpp"

namespace triptych {

struct MetaHeader {
  Layout layout;
  SampleType type;
  bool compressed = false;
  bool is_text = false;
  // The bytes before the values in each file, or −1 where the values are its last bytes.
  std::optional<std::int64_t> header_size;
  // Files with equal shares of the values. Empty if the values follow the header.
  std::vector<Path> data_files;
  Rescaling rescaling;
};

// Leaves the file at the header's end.
MetaHeader read_metaimage_header(InputFile& file);

}  // namespace triptych
