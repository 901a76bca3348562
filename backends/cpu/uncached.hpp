// Writing to host memory without leaving it in the CPU's caches.
#pragma once

#include <span>

namespace triptych::cpu {

// As poison(), for memory that a GPU writes next. A transfer must first evict the lines that the
// cores have written, which makes it several times slower than the bus.
void poison_uncached(std::span<float> values);

}  // namespace triptych::cpu
