#include "harness/formats/binary/raw_array.hpp"

#include <fmt/core.h>

#include "backends/support/parallel.hpp"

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

// Each core takes a share of whole items.
template <class Value>
void RawArray::read(std::int64_t first_item, std::span<Value> items) const {
  if (items.empty()) return;
  const std::int64_t item_size = layout.item_size();
  const std::int64_t count = std::ssize(items) / item_size;
  const std::int64_t per_share = ceil_div(kMebibyte, item_size);
  for_each_in_parallel(ceil_div(count, per_share), [&](std::int64_t share) {
    const std::int64_t first = share * per_share;
    read_in_order(first_item + first,
                  items.subspan(first * item_size, std::min(per_share, count - first) * item_size));
  });
}

template <class Value>
void RawArray::read_in_order(std::int64_t first_item, std::span<Value> items) const {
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
  const Sequence sequence{layout, std::bind_front(&RawArray::read<float>, *this)};
  SequenceFile file{sequence, format, type.name(), {path}, warnings};
  if (file.dtype == "uint16")
    file.read_uint16 = std::bind_front(&RawArray::read<std::uint16_t>, *this);
  return file;
}

}  // namespace triptych
