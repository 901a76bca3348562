// An array of float32, with its shape and geometry.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/array_view.hpp"
#include "backends/extent.hpp"
#include "backends/support/vec3.hpp"

namespace triptych {

// Where an image lies, in ITK's coordinates: x to the patient's left, y to the back and z up.
struct Placement {
  Vec3d origin;                                                  // of the first pixel's centre
  std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // along which x, y and z count

  [[nodiscard]] bool is_turned() const;
  // Whether its axes are not at right angles, as those of a tilted gantry.
  [[nodiscard]] bool is_sheared() const;
  // As ITK sees it in so many dimensions: in two, the axes are projected into the plane z = 0.
  [[nodiscard]] Placement within(std::size_t dimensions) const;
};

// Whether the fastest axis holds a vector's components, x first, and in what units, or else the two
// parts of a complex number.
enum class Vectors : std::uint8_t { none, in_pixels, physical, complex };

// An array is a sequence of items along its first axis: slices, views, frames.
struct Layout {
  std::vector<std::int64_t> shape;  // slowest axis first
  std::vector<double> spacing;      // one per axis, or empty where nothing says
  bool is_stack = false;            // of separate images, as against a volume's slices
  std::optional<Placement> placement;
  Vectors vectors = Vectors::none;
  std::vector<int> bart_axes;  // which of BART's dimensions each axis is, where a file has said
  std::string integer_type;    // of an output that is to be saved as integers: "uint16"

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t item_count() const { return shape.empty() ? 1 : shape.front(); }
  [[nodiscard]] std::int64_t item_size() const { return count() / item_count(); }
  // The spacing along x, or 0 where nothing says.
  [[nodiscard]] double pixel_size() const { return spacing.empty() ? 0 : spacing.back(); }
  // The three fastest axes, x first.
  [[nodiscard]] Extent extent() const;

  // Of an image of vectors with so many components, on this one's grid.
  [[nodiscard]] Layout with_vectors(std::int64_t components, Vectors units) const;
  [[nodiscard]] Layout without_vectors() const;
  // Without axes of length 1, as far as three are left. A last one that has no spacing is the
  // channel of a grey image, and goes even from [y][x][1].
  [[nodiscard]] Layout without_spare_axes() const;
  // From one pixel to the next along x, y or z, in physical space. An unknown spacing is 1.
  [[nodiscard]] Vec3d step_along(std::size_t axis) const;
};

// Between a vector in an image's pixels and the same in physical space.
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

class Array {
 public:
  // Both own their values, in host memory. The first leaves them unset.
  explicit Array(Layout layout);
  Array(Layout layout, std::span<const float> values);
  // Refers to the caller's values, wherever they lie. They must outlive it.
  static Array borrow(Layout layout, ArrayView<float> values);

  Array(Array&&) = default;
  Array& operator=(Array&&) = delete;  // It would free the values while they are still pinned.
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() = default;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] ArrayView<float> view() { return view_; }
  [[nodiscard]] ArrayView<const float> view() const { return view_; }
  // Both throw `unsupported` if the values lie on a device.
  [[nodiscard]] std::span<float> values() { return view_.host(); }
  [[nodiscard]] std::span<const float> values() const { return view_.host(); }

  // The new layout has as many values.
  void reshape(Layout layout);

  // A device that page-locks the values leaves its undoing here, to run before they are freed.
  void keep_pinned(std::shared_ptr<const void> pin) const { pin_ = std::move(pin); }
  [[nodiscard]] bool pinned() const { return pin_ != nullptr; }

 private:
  using Storage = std::unique_ptr<float, decltype(&std::free)>;

  Array(Layout layout, Storage storage, ArrayView<float> view);

  Layout layout_;
  Storage storage_;  // null if the values are borrowed
  ArrayView<float> view_;
  mutable std::shared_ptr<const void> pin_;
};

// Fills them with NaN, so that a value which is never written shows.
void poison(std::span<float> values);

}  // namespace triptych
