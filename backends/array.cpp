#include "backends/array.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "backends/error.hpp"
#include "backends/host_memory.hpp"

namespace triptych {
namespace {

// Whole pages, so that pinning one array never pins part of another. Large arrays ask for huge
// pages, since a walk along their slowest axis otherwise misses the TLB at every step.
float* allocate(const Layout& layout) {
  const std::int64_t bytes = layout.count() * kFloatBytes;
  require_host_memory(bytes, "an array of shape " + format_shape(layout.shape));

  const std::int64_t page = bytes >= 2 * kMebibyte ? 2 * kMebibyte : 4096;
  const std::int64_t rounded = std::max<std::int64_t>(1, ceil_div(bytes, page)) * page;
  void* memory = std::aligned_alloc(page, rounded);
  if (memory == nullptr) {
    throw unsupported(fmt::format("the system refused {} of host memory", format_bytes(bytes)));
  }
  if (page > 4096) madvise(memory, rounded, MADV_HUGEPAGE);
  return static_cast<float*>(memory);
}

}  // namespace

std::int64_t Layout::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, checked_product);
}

Extent Layout::extent() const {
  const auto side = [&](std::size_t axis) {
    return axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
  };
  return {side(0), side(1), side(2)};
}

std::string format_shape(const std::vector<std::int64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Array::Array(Layout layout)
    : layout_(std::move(layout)), count_(layout_.count()), values_(allocate(layout_), std::free) {}

Array::Array(Layout layout, std::span<const float> values) : Array(std::move(layout)) {
  if (values.size() != count_) {
    throw failure(fmt::format("{} values do not fill an array of shape {}", values.size(),
                              format_shape(layout_.shape)));
  }
  std::ranges::copy(values, values_.get());
}

}  // namespace triptych
