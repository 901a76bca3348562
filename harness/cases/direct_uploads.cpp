#include "harness/cases/direct_uploads.hpp"

#include <algorithm>

#include "backends/support/stopwatch.hpp"
#include "backends/support/storage.hpp"

namespace triptych {
namespace {

template <class Value>
using ImageReader = std::function<void(std::int64_t first_image, std::span<Value> images)>;

template <class Value>
DirectUpload upload_in_parts(const Sequence& images, const ImageReader<Value>& read) {
  const std::int64_t count = images.layout.item_count();
  const std::int64_t pixels = images.layout.item_size();
  const std::int64_t at_once = std::min(images.images_per_read(), count);
  const Storage<Value> buffer(at_once * pixels, Memory::host);
  DirectUpload upload{std::make_shared<Array>(images.layout, Memory::cuda)};
  for (std::int64_t first = 0; first < count; first += at_once) {
    const std::span<Value> part = buffer.view().first(std::min(at_once, count - first) * pixels);
    read(first, part);
    const Stopwatch stopwatch;
    copy_values(std::span<const Value>(part),
                upload.array->view().subspan(first * pixels, part.size()));
    upload.ms += stopwatch.ms();
  }
  return upload;
}

}  // namespace

bool has_raw_input(const Algorithm& algorithm, const Settings& given) {
  return std::ranges::any_of(algorithm.inputs,
                             [&](const InputSpec& input) { return input.is_raw_with(given); });
}

bool allows_direct_uploads(const Variant& variant, const Settings& settings) {
  const bool is_built_in = variant.file == nullptr;
  return variant.backend == Backend::cuda && is_built_in && !settings.has("host-memory") &&
         !settings.has("memory-limit");
}

bool fits_beside_engine(const Layout& layout, const Device& device) {
  return layout.count() * kFloatBytes <= device.memory_left() / 3;
}

DirectUpload upload_while_reading(const SequenceFile& file) {
  if (file.read_uint16) return upload_in_parts(file.sequence, file.read_uint16);
  return upload_in_parts(file.sequence, file.sequence.read);
}

void count_direct_uploads(const Inputs& inputs, StageTimes& times) {
  for (const auto& [input, ms] : inputs.direct_upload_ms) {
    times.at("upload").fixed_ms += ms;
    times.at("total").fixed_ms += ms;
  }
}

std::int64_t bytes_of_direct_uploads(const Inputs& inputs) {
  std::int64_t bytes = 0;
  for (const auto& [input, ms] : inputs.direct_upload_ms)
    bytes += inputs.layout(input).count() * kFloatBytes;
  return bytes;
}

}  // namespace triptych
