#include "backends/support/storage.hpp"

#include <algorithm>

#include "backends/cuda/values/values.hpp"
#include "backends/device.hpp"

namespace triptych {

std::shared_ptr<void> allocate_bytes(std::size_t bytes, Memory memory) {
  if (bytes == 0) return nullptr;
  if constexpr (kBuiltWithCuda) {
    if (memory == Memory::cuda) return {cuda::allocate_in_order(bytes), cuda::free_in_order};
  }
  return {::operator new(bytes), [](void* values) { ::operator delete(values); }};
}

void copy_bytes(ArrayView<const std::byte> source, ArrayView<std::byte> target) {
  if (source.empty()) return;
  if constexpr (kBuiltWithCuda) {
    if (source.memory() == Memory::cuda || target.memory() == Memory::cuda) {
      cuda::copy_bytes(source, target);
      return;
    }
  }
  std::ranges::copy(source.host(), target.data());
}

}  // namespace triptych
