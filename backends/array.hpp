// An array of float32, with its shape and geometry.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/array_view.hpp"
#include "backends/extent.hpp"
#include "backends/support/vec3.hpp"
#include "backends/values.hpp"

namespace triptych {

// Where an image lies, in ITK's coordinates: x to the patient's left, y to the back and z up.
struct Placement {
  Vec3d origin;                                                  // of the first pixel's centre
  std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // directions of x, y and z

  [[nodiscard]] bool is_turned() const;
  // Whether the axes are not at right angles, as with a tilted gantry.
  [[nodiscard]] bool is_sheared() const;
  // The placement as ITK sees it for an image of `dimensions` axes. In 2D, the axes are projected
  // into the plane z = 0.
  [[nodiscard]] Placement within(std::size_t dimensions) const;
};

// What the fastest axis holds: pixels (none), a vector's components, x first, in pixels or physical
// units, or the two parts of a complex number.
enum class Vectors : std::uint8_t { none, in_pixels, physical, complex };

// An array is a sequence of items along its first axis: slices, views, frames.
struct Layout {
  std::vector<std::int64_t> shape;  // slowest axis first
  std::vector<double> spacing;      // one per axis, or empty if unknown
  bool is_stack = false;            // separate images, not the slices of a volume
  std::optional<Placement> placement;
  Vectors vectors = Vectors::none;
  std::vector<int> bart_axes;  // each axis's BART dimension, if the file gave it
  std::string integer_type;    // for an output to be saved as integers: "uint16"

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t item_count() const { return shape.empty() ? 1 : shape.front(); }
  [[nodiscard]] std::int64_t item_size() const { return count() / item_count(); }
  // The spacing along x, or 0 if unknown.
  [[nodiscard]] double pixel_size() const { return spacing.empty() ? 0 : spacing.back(); }
  // The three fastest axes, x first.
  [[nodiscard]] Extent extent() const;

  // The layout of a vector image on the same grid.
  [[nodiscard]] Layout with_vectors(std::int64_t components, Vectors units) const;
  [[nodiscard]] Layout without_vectors() const;
  // Drops axes of length 1 while more than three remain. If the spacing is unknown, a last axis of
  // length 1 is a grey image's channel, and is dropped even from [y][x][1].
  [[nodiscard]] Layout without_spare_axes() const;
  // The physical vector from one pixel to the next along x, y or z. Unknown spacing counts as 1.
  [[nodiscard]] Vec3d step_along(std::size_t axis) const;
};

// Converts vectors between an image's pixels and physical space.
class Units {
 public:
  explicit Units(const Layout& layout);

  [[nodiscard]] Vec3d to_physical(const Vec3d& pixels) const;
  [[nodiscard]] Vec3d to_pixels(const Vec3d& physical) const;

 private:
  std::array<Vec3d, 3> steps_;
};

// "(64, 78, 57)"
std::string format_shape(const std::vector<std::int64_t>& shape);
// The indices of the element at `offset`, written likewise.
std::string format_position(std::int64_t offset, const std::vector<std::int64_t>& shape);

class Array {
 public:
  // Both own their values. The first leaves them unset, and the second is in host memory.
  explicit Array(Layout layout, Memory memory = Memory::host);
  Array(Layout layout, std::span<const float> values);
  // Both refer to the caller's values, on the host or a device, which must outlive the array. The
  // second never changes them: it takes a copy when it is first asked for values to write to.
  static Array borrow(Layout layout, ArrayView<float> values);
  static Array borrow_read_only(Layout layout, ArrayView<const float> values);

  Array(Array&&) = default;
  Array& operator=(Array&&) = delete;  // It would free the values while they are still pinned.
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() = default;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] ArrayView<float> view();
  [[nodiscard]] ArrayView<const float> view() const { return view_; }
  // The values in host memory. An array on a device moves to the host to be written to. To be read,
  // it stays, and keeps a copy on the host.
  [[nodiscard]] std::span<float> values() {
    if (is_read_only_ || view_.memory() != Memory::host) move_to(Memory::host);
    return view_.host();
  }
  [[nodiscard]] std::span<const float> values() const {
    return view_.memory() == Memory::host ? view_.host() : host_copy();
  }

  // The new layout must have the same number of values.
  void reshape(Layout layout);

  // Keeps the handle of a device's page lock, which is released before the values are freed.
  void keep_pinned(std::shared_ptr<const void> pin) const { pin_ = std::move(pin); }
  [[nodiscard]] bool pinned() const { return pin_ != nullptr; }

 private:
  struct HostCopy;

  Array(Layout layout, OwnedValues storage, ArrayView<float> view);
  void move_to(Memory memory);
  [[nodiscard]] std::span<const float> host_copy() const;

  Layout layout_;
  OwnedValues storage_;  // null if the values are borrowed
  ArrayView<float> view_;
  bool is_read_only_ = false;
  std::shared_ptr<HostCopy> host_copy_;  // only for an array on a device
  mutable std::shared_ptr<const void> pin_;
};

// Fills `values` with NaN, so that any that is never written can be detected.
void poison(std::span<float> values);

}  // namespace triptych
