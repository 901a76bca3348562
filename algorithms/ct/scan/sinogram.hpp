// A few bands of rows from each view of a scan, from which its geometry can be judged.
#pragma once

#include <span>
#include <vector>

#include "algorithms/ct/geometry.hpp"
#include "algorithms/ct/scan/scan_values.hpp"
#include "backends/array_view.hpp"

namespace triptych::ct {

// Groups of a detector's rows.
using Bands = std::vector<std::vector<std::int64_t>>;

// Splits the rows, in order, into at most `most` bands of about one size.
Bands in_bands(const std::vector<std::int64_t>& rows, std::int64_t most);
// For each view of the scan, the mean of each band, as [view][column][band].
std::vector<float> mean_rows(const ScanValues& scan, const Extent& detector, const Bands& bands);

class Sinogram {
 public:
  // Uses the rows in which opposite views see the same lines, and which change as the object turns.
  static Sinogram of(const Scan& scan, const ScanValues& values);

  [[nodiscard]] std::int64_t views() const { return views_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::int64_t bands() const { return bands_; }
  // [column][band]
  [[nodiscard]] std::span<const float> view(std::int64_t index) const {
    return std::span(values_).subspan(index * columns_ * bands_, columns_ * bands_);
  }

  // Averages each pair of columns.
  [[nodiscard]] Sinogram halved() const;
  // Applies a box filter along the rows, with a radius of `reach` columns.
  [[nodiscard]] Sinogram smoothed(std::int64_t reach) const;
  // Subtracts the mean view. This removes ring artefacts, and whatever looks the same from all
  // sides.
  [[nodiscard]] Sinogram moving_part() const;

  [[nodiscard]] double variance() const;
  // The variance of two views' difference, to which a change in the beam's strength adds nothing.
  [[nodiscard]] double distance(std::int64_t one, std::int64_t other) const;
  // The mean square by which views differ from the mean of their two neighbours.
  [[nodiscard]] double roughness() const;

 private:
  Sinogram(std::int64_t views, std::int64_t columns, std::int64_t bands)
      : views_(views), columns_(columns), bands_(bands), values_(views * columns * bands) {}

  static Sinogram means_of(const Scan& scan, const ScanValues& values, const Bands& bands);
  [[nodiscard]] Sinogram only_band(std::int64_t band) const;
  // The variance of the moving part, less that of the noise.
  [[nodiscard]] double movement() const;

  [[nodiscard]] std::int64_t index(std::int64_t view, std::int64_t column,
                                   std::int64_t band) const {
    return (view * columns_ + column) * bands_ + band;
  }

  std::int64_t views_;
  std::int64_t columns_;
  std::int64_t bands_;
  std::vector<float> values_;
};

}  // namespace triptych::ct
