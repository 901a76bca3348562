#include "algorithms/common/outputs.hpp"

#include <algorithm>

namespace triptych {

Layout batch_of(Layout output, const Device& device, std::int64_t most_bytes) {
  constexpr std::int64_t kMostItems = 16384;  // Every GPU has textures and grids of that many rows.
  if (output.shape.empty()) return output;
  const std::int64_t bytes = std::min(most_bytes, device.memory_limit() / 4);
  const std::int64_t fitting = std::min(bytes / kFloatBytes / output.item_size(), kMostItems);
  output.shape.front() = std::clamp<std::int64_t>(fitting, 1, output.item_count());
  return output;
}

}  // namespace triptych
