#include "algorithms/ct/sinogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace triptych::ct {
namespace {

constexpr std::int64_t kMaxRows = 16;

double variance_of(std::span<const float> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  return squares / count;
}

}  // namespace

Sinogram Sinogram::of(std::span<const float> scan, const Extent& detector, double row) {
  // Opposite views of a cone see the same lines only near the source's plane.
  std::vector<std::int64_t> near(std::clamp<std::int64_t>(detector.y / 32, 1, kMaxRows));
  const auto last_start = static_cast<double>(detector.y - std::ssize(near));
  const double start = std::clamp(row - static_cast<double>(near.size()) / 2, 0.0, last_start);
  std::iota(near.begin(), near.end(), std::llround(start));

  Sinogram central = mean_of_rows(scan, detector, near);
  Sinogram overall = mean_of_rows(scan, detector, evenly_spread(detector.y, 2 * kMaxRows));
  return central.variance() >= overall.variance() / 4 ? central : overall;
}

Sinogram Sinogram::mean_of_rows(std::span<const float> scan, const Extent& detector,
                                const std::vector<std::int64_t>& rows) {
  Sinogram mean(std::ssize(scan) / detector.count(), detector.x);
  const float share = 1 / static_cast<float>(rows.size());
#pragma omp parallel for
  for (std::int64_t view = 0; view < mean.views(); ++view) {
    for (const std::int64_t row : rows) {
      const std::span<const float> pixels = scan.subspan((view * detector.y + row) * detector.x);
      for (std::int64_t column = 0; column < detector.x; ++column) {
        mean.values_[view * detector.x + column] += share * pixels[column];
      }
    }
  }
  return mean;
}

Sinogram Sinogram::halved() const {
  Sinogram half(views(), columns_ / 2);
  for (std::int64_t view = 0; view < views(); ++view) {
    for (std::int64_t column = 0; column < half.columns_; ++column) {
      const double mean = (at(view, 2 * column) + at(view, 2 * column + 1)) / 2;
      half.values_[view * half.columns_ + column] = static_cast<float>(mean);
    }
  }
  return half;
}

Sinogram Sinogram::smoothed(std::int64_t reach) const {
  Sinogram smooth(views(), columns_);
#pragma omp parallel for
  for (std::int64_t view = 0; view < views(); ++view) {
    const std::span<const float> row = std::span(values_).subspan(view * columns_, columns_);
    std::vector<double> sums(columns_ + 1);
    std::inclusive_scan(row.begin(), row.end(), sums.begin() + 1, std::plus{}, 0.0);
    for (std::int64_t column = 0; column < columns_; ++column) {
      const std::int64_t first = std::max<std::int64_t>(column - reach, 0);
      const std::int64_t end = std::min(column + reach + 1, columns_);
      smooth.values_[view * columns_ + column] =
          static_cast<float>((sums[end] - sums[first]) / static_cast<double>(end - first));
    }
  }
  return smooth;
}

Sinogram Sinogram::moving_part() const {
  std::vector<double> means(columns_);
  for (std::int64_t i = 0; i < std::ssize(values_); ++i) {
    means[i % columns_] += values_[i] / static_cast<double>(views());
  }
  Sinogram moving = *this;
  for (std::int64_t i = 0; i < std::ssize(values_); ++i) {
    moving.values_[i] -= static_cast<float>(means[i % columns_]);
  }
  return moving;
}

double Sinogram::variance() const {
  return variance_of(values_);
}

double Sinogram::distance(std::int64_t view, std::int64_t other) const {
  std::vector<float> difference(columns_);
  for (std::int64_t column = 0; column < columns_; ++column) {
    difference[column] = static_cast<float>(at(view, column) - at(other, column));
  }
  return variance_of(difference);
}

double Sinogram::roughness() const {
  double squares = 0;
  for (std::int64_t view = 1; view + 1 < views(); ++view) {
    for (std::int64_t column = 0; column < columns_; ++column) {
      const double between = (at(view - 1, column) + at(view + 1, column)) / 2;
      squares += std::pow(at(view, column) - between, 2);
    }
  }
  return squares / static_cast<double>(std::max<std::int64_t>(views() - 2, 1) * columns_);
}

}  // namespace triptych::ct
