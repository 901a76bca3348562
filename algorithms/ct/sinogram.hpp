// One row for each view of a scan, from which its geometry can be judged.
#pragma once

#include <span>
#include <vector>

#include "algorithms/ct/geometry.hpp"

namespace triptych::ct {

class Sinogram {
 public:
  // The mean of a few rows around `row`. If they miss the object, of rows from all over the image.
  static Sinogram of(std::span<const float> scan, const Extent& detector, double row);

  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::int64_t views() const { return std::ssize(values_) / columns_; }
  [[nodiscard]] double at(std::int64_t view, std::int64_t column) const {
    return values_[view * columns_ + column];
  }

  // With each two columns made one.
  [[nodiscard]] Sinogram halved() const;
  // With each value the mean of those up to `reach` columns from it.
  [[nodiscard]] Sinogram smoothed(std::int64_t reach) const;
  // Less each column's mean. This removes what looks the same from all sides, and rings.
  [[nodiscard]] Sinogram moving_part() const;

  [[nodiscard]] double variance() const;
  // The variance of two views' difference, to which a change in the beam's strength adds nothing.
  [[nodiscard]] double distance(std::int64_t view, std::int64_t other) const;
  // The mean square by which views differ from the mean of their two neighbours.
  [[nodiscard]] double roughness() const;

 private:
  Sinogram(std::int64_t views, std::int64_t columns)
      : columns_(columns), values_(views * columns) {}

  static Sinogram mean_of_rows(std::span<const float> scan, const Extent& detector,
                               const std::vector<std::int64_t>& rows);

  std::int64_t columns_;
  std::vector<float> values_;
};

}  // namespace triptych::ct
