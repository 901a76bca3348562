// A scan's values, [view][v][u]: an array on the host or a device, or a file that is too large to
// load and is read again by every pass over it.
#pragma once

#include <concepts>
#include <functional>
#include <memory>

#include "algorithms/common/inputs.hpp"
#include "backends/support/strips.hpp"

namespace triptych::ct {

// Passes `count` views to `look` in order, as many at a time as suit the free memory.
void read_in_parts(const Sequence& file, std::int64_t first_view, std::int64_t count,
                   const std::function<void(std::span<float>)>& look);

// Gives a view's values, [v][u], by its index.
using ViewSource = std::function<ArrayView<const float>(std::int64_t view)>;

class ScanValues {
 public:
  ScanValues() = default;
  // The values must outlive this.
  template <std::convertible_to<ArrayView<const float>> Values>
  ScanValues(const Values& array) : array_(array) {}
  explicit ScanValues(std::shared_ptr<const Sequence> file) : file_(std::move(file)) {}
  // The input `scan`.
  static ScanValues of(const Inputs& inputs);

  [[nodiscard]] std::int64_t size() const {
    return is_in_file() ? file_->layout.count() : std::ssize(array_);
  }
  [[nodiscard]] bool is_in_file() const { return file_ != nullptr; }
  [[nodiscard]] bool is_on_device() const { return array_.memory() == Memory::cuda; }
  // For a scan that is not in a file.
  [[nodiscard]] ArrayView<const float> array() const { return array_; }

  // The largest magnitude.
  [[nodiscard]] float peak() const;

  // Passes all the values to `look` in order, in parts of whole views. An array is one part.
  void for_each_part(const std::function<void(ArrayView<const float>)>& look) const;
  // Likewise, but an array on a device is downloaded a few views at a time, each of `pixels`.
  void for_each_part_on_host(std::int64_t pixels,
                             const std::function<void(std::span<const float>)>& look) const;

  // The part of a view that is wanted.
  struct Crop {
    std::int64_t pixels;  // of the whole view
    std::int64_t start = 0;
    std::int64_t length = pixels;
  };
  // Views from a file are read into `scratch`.
  [[nodiscard]] Strips views(std::int64_t first_view, std::int64_t count, const Crop& crop,
                             std::vector<float>& scratch) const;

 private:
  ArrayView<const float> array_;
  std::shared_ptr<const Sequence> file_;
};

}  // namespace triptych::ct
