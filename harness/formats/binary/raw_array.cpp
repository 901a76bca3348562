#include "harness/formats/binary/raw_array.hpp"

#include <fmt/core.h>

namespace triptych {

void RawArray::fit_to_file(std::int64_t file_bytes) {
  const std::int64_t gaps = checked_product(layout.item_count() - 1, gap);
  const std::int64_t needed = offset + layout.count() * type.bytes + gaps;
  if (file_bytes < needed) {
    throw bad_input(fmt::format("{}: shape {} of {} takes {} bytes, but the file holds {}",
                                path.string(), format_shape(layout.shape), type.name(), needed,
                                file_bytes));
  }
  if (file_bytes > needed)
    warnings.push_back(check_trailing_bytes(path, file_bytes - needed, layout, type));
}

void RawArray::read(std::int64_t first_item, std::span<float> items) const {
  const std::int64_t item_size = layout.item_size();
  InputFile file(path);
  file.skip(offset + first_item * (item_size * type.bytes + gap));
  const ByteSource source = [&](std::span<std::byte> bytes) { file.read(bytes); };
  const std::int64_t run = gap == 0 ? std::ssize(items) : item_size;
  for (; !items.empty(); items = items.subspan(run)) {
    read_samples(source, type, items.first(run));
    file.skip(gap);
  }
}

SequenceFile RawArray::as_sequence() const {
  return {{layout, std::bind_front(&RawArray::read, *this)}, format, type.name(), {path}, warnings};
}

}  // namespace triptych
