#include "backends/array.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <numeric>
#include <utility>

#include "backends/cuda/values/values.hpp"
#include "backends/device.hpp"
#include "backends/error.hpp"
#include "backends/support/host_memory.hpp"

namespace triptych {
namespace {

// Whole pages, so that pinning one array never pins part of another. Large arrays ask for huge
// pages, since a walk along their slowest axis otherwise misses the TLB at every step.
float* allocate_on_host(const Layout& layout) {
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

OwnedValues allocate(const Layout& layout, Memory memory) {
  if constexpr (kBuiltWithCuda) {
    if (memory == Memory::cuda) {
      void* values = cuda::allocate_in_order(layout.count() * kFloatBytes);
      return {static_cast<float*>(values), cuda::free_in_order};
    }
  }
  return {allocate_on_host(layout), std::free};
}

void require_filled(const Layout& layout, std::size_t count) {
  if (std::cmp_equal(layout.count(), count)) return;
  throw failure(
      fmt::format("{} values do not fill an array of shape {}", count, format_shape(layout.shape)));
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

Layout Layout::with_vectors(std::int64_t components, Vectors units) const {
  Layout layout = *this;
  layout.shape.push_back(components);
  if (!spacing.empty()) layout.spacing.push_back(1);
  layout.vectors = units;
  return layout;
}

Layout Layout::without_vectors() const {
  Layout layout = *this;
  if (std::exchange(layout.vectors, Vectors::none) == Vectors::none) return layout;
  layout.shape.pop_back();
  if (!spacing.empty()) layout.spacing.pop_back();
  return layout;
}

Layout Layout::without_spare_axes() const {
  Layout layout = *this;
  if (vectors != Vectors::none) return layout;
  if (shape.size() > 2 && shape.back() == 1 && spacing.empty()) layout.shape.pop_back();
  while (layout.shape.size() > 3) {
    const auto spare = std::ranges::find(layout.shape, 1);
    if (spare == layout.shape.end()) break;
    if (const auto from_x = layout.shape.end() - spare - 1; layout.placement && from_x < 3) {
      std::array<Vec3d, 3>& axes = layout.placement->axes;
      std::rotate(axes.begin() + from_x, axes.begin() + from_x + 1, axes.end());
    }
    if (!spacing.empty())
      layout.spacing.erase(layout.spacing.begin() + (spare - layout.shape.begin()));
    layout.shape.erase(spare);
  }
  return layout;
}

Vec3d Layout::step_along(std::size_t axis) const {
  const std::size_t axes = shape.size() - (vectors == Vectors::none ? 0 : 1);
  const double length = spacing.empty() || axis >= axes ? 1 : spacing[axes - 1 - axis];
  return length * placement.value_or(Placement{}).axes.at(axis);
}

bool Placement::is_turned() const {
  const auto is_alike = [](const Vec3d& a, const Vec3d& b) { return length(a - b) < 1e-4; };
  return !std::ranges::equal(axes, Placement{}.axes, is_alike);
}

bool Placement::is_sheared() const {
  const auto is_skew = [](const Vec3d& a, const Vec3d& b) {
    return std::abs(dot(a, b)) > 1e-3 * length(a) * length(b);
  };
  const auto& [x, y, z] = axes;
  return is_skew(x, y) || is_skew(y, z) || is_skew(z, x);
}

Placement Placement::within(std::size_t dimensions) const {
  if (dimensions > 2) return *this;
  const Vec3d plane{1, 1, 0};
  Placement flat{.origin = plane * origin};
  if (std::abs(cross(axes[0], axes[1]).z) < 1e-6) return flat;  // It is seen edge on.
  for (const std::size_t axis : {0, 1}) {
    flat.axes.at(axis) = 1 / length(plane * axes.at(axis)) * (plane * axes.at(axis));
  }
  return flat;
}

Units::Units(const Layout& layout) {
  Layout image = layout.without_vectors();
  image.placement = image.placement.value_or(Placement{}).within(image.shape.size());
  steps_ = {image.step_along(0), image.step_along(1), image.step_along(2)};
}

Vec3d Units::to_physical(const Vec3d& pixels) const {
  return pixels.x * steps_[0] + pixels.y * steps_[1] + pixels.z * steps_[2];
}

// By Cramer's rule, since a tilted gantry's axes are not at right angles.
Vec3d Units::to_pixels(const Vec3d& physical) const {
  const auto& [x, y, z] = steps_;
  const Vec3d volumes{dot(physical, cross(y, z)), dot(physical, cross(z, x)),
                      dot(physical, cross(x, y))};
  return 1 / dot(x, cross(y, z)) * volumes;
}

std::string format_position(std::int64_t offset, const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; offset /= shape[axis]) {
    position[axis] = offset % shape[axis];
  }
  return format_shape(position);
}

std::string format_shape(const std::vector<std::int64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

struct Array::HostCopy {
  std::once_flag made;
  std::vector<float> values;
};

Array::Array(Layout layout, Memory memory)
    : layout_(std::move(layout)),
      storage_(allocate(layout_, memory)),
      view_(storage_.get(), layout_.count(), memory),
      host_copy_(memory == Memory::host ? nullptr : std::make_shared<HostCopy>()) {}

Array::Array(Layout layout, std::span<const float> values) : Array(std::move(layout)) {
  require_filled(layout_, values.size());
  std::ranges::copy(values, view_.data());
}

Array::Array(Layout layout, OwnedValues storage, ArrayView<float> view)
    : layout_(std::move(layout)),
      storage_(std::move(storage)),
      view_(view),
      host_copy_(view.memory() == Memory::host ? nullptr : std::make_shared<HostCopy>()) {}

Array Array::borrow(Layout layout, ArrayView<float> values) {
  require_filled(layout, values.size());
  return {std::move(layout), OwnedValues(nullptr, std::free), values};
}

Array Array::borrow_read_only(Layout layout, ArrayView<const float> values) {
  Array array = borrow(std::move(layout),
                       {const_cast<float*>(values.data()), values.size(), values.memory()});
  array.is_read_only_ = true;
  return array;
}

ArrayView<float> Array::view() {
  if (is_read_only_) move_to(view_.memory());
  if (host_copy_ != nullptr) host_copy_ = std::make_shared<HostCopy>();
  return view_;
}

void Array::move_to(Memory memory) {
  Array moved(layout_, memory);
  copy_values(view_, moved.view_);
  pin_.reset();
  storage_ = std::move(moved.storage_);
  view_ = moved.view_;
  host_copy_ = moved.host_copy_;
  is_read_only_ = false;
}

std::span<const float> Array::host_copy() const {
  std::call_once(host_copy_->made, [this] {
    require_host_memory(layout_.count() * kFloatBytes, "a copy of an array on the device");
    on_host(view_, host_copy_->values);
  });
  return host_copy_->values;
}

void Array::reshape(Layout layout) {
  require_filled(layout, view_.size());
  layout_ = std::move(layout);
}

void poison(std::span<float> values) {
  const std::int64_t count = std::ssize(values);
#pragma omp parallel for if (count > kMebibyte)
  for (std::int64_t i = 0; i < count; ++i) values[i] = NAN;
}

}  // namespace triptych
