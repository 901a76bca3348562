#include "algorithms/ct/scan/sinogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/ct/scan/on_device.hpp"
#include "backends/device.hpp"

namespace triptych::ct {
namespace {

constexpr std::int64_t kMaxRowsRead = 256;
constexpr std::int64_t kMaxBands = 16;

double variance_of(std::span<const float> values) {
  const std::int64_t count = std::ssize(values);
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (std::int64_t i = 0; i < count; ++i) sum += values[i];
  const double mean = sum / static_cast<double>(count);
  double squares = 0;
#pragma omp simd reduction(+ : squares) simdlen(8)
  for (std::int64_t i = 0; i < count; ++i) squares += (values[i] - mean) * (values[i] - mean);
  return squares / static_cast<double>(count);
}

// The rows nearest to the source's plane: 1/32 of all rows, and at most 16.
std::vector<std::int64_t> rows_in_source_plane(const Scan& scan) {
  std::vector<std::int64_t> rows(std::clamp<std::int64_t>(scan.detector.y / 32, 1, 16));
  const double middle = scan.views.front().spot({}, scan.detector).y;
  const auto last_start = static_cast<double>(scan.detector.y - std::ssize(rows));
  const double start = std::clamp(middle - static_cast<double>(rows.size()) / 2, 0.0, last_start);
  std::iota(rows.begin(), rows.end(), std::llround(start));
  return rows;
}

std::vector<float> mean_rows_of_part(ArrayView<const float> scan, const Extent& detector,
                                     const Bands& bands) {
  const std::int64_t views = std::ssize(scan) / detector.count();
  if constexpr (kBuiltWithCuda) {
    if (scan.memory() == Memory::cuda)
      return mean_rows_on_device(scan.data(), detector, views, bands);
  }
  const std::span<const float> values = scan;
  const std::int64_t count = std::ssize(bands);
  std::vector<float> means(views * detector.x * count);
#pragma omp parallel for
  for (std::int64_t view = 0; view < views; ++view) {
    for (std::int64_t band = 0; band < count; ++band) {
      const float share = 1 / static_cast<float>(bands[band].size());
      for (const std::int64_t row : bands[band]) {
        const auto pixels = values.subspan((view * detector.y + row) * detector.x);
        for (std::int64_t column = 0; column < detector.x; ++column)
          means[(view * detector.x + column) * count + band] += share * pixels[column];
      }
    }
  }
  return means;
}

}  // namespace

Bands in_bands(const std::vector<std::int64_t>& rows, std::int64_t most) {
  const std::int64_t count = std::min(std::ssize(rows), most);
  const auto start_of = [&](std::int64_t band) {
    return rows.begin() + ceil_div(band * std::ssize(rows), count);
  };
  Bands bands;
  for (std::int64_t band = 0; band < count; ++band)
    bands.emplace_back(start_of(band), start_of(band + 1));
  return bands;
}

std::vector<float> mean_rows(const ScanValues& scan, const Extent& detector, const Bands& bands) {
  std::vector<float> means;
  scan.for_each_part([&](ArrayView<const float> views) {
    const std::vector<float> part = mean_rows_of_part(views, detector, bands);
    means.insert(means.end(), part.begin(), part.end());
  });
  return means;
}

// In a parallel beam, every row will do. In a cone, only the source's plane is exact, and the mean
// of all rows is the next best where that plane has little to show.
Sinogram Sinogram::of(const Scan& scan, const ScanValues& values) {
  const std::vector<std::int64_t> all = evenly_spread(scan.detector.y, kMaxRowsRead);
  if (scan.views.front().beam == Beam::parallel)
    return means_of(scan, values, in_bands(all, kMaxBands));
  const Sinogram both = means_of(scan, values, {rows_in_source_plane(scan), all});
  const Sinogram central = both.only_band(0);
  const Sinogram overall = both.only_band(1);
  const double movement = central.movement();
  const bool is_mostly_noise =
      movement < central.roughness() && overall.roughness() < central.roughness() / 4;
  const bool shows_enough = central.variance() >= overall.variance() / 4 &&
                            movement >= overall.movement() / 4 && !is_mostly_noise;
  return shows_enough ? central : overall;
}

Sinogram Sinogram::means_of(const Scan& scan, const ScanValues& values, const Bands& bands) {
  Sinogram means(std::ssize(scan.views), scan.detector.x, std::ssize(bands));
  means.values_ = mean_rows(values, scan.detector, bands);
  return means;
}

Sinogram Sinogram::only_band(std::int64_t band) const {
  Sinogram only(views_, columns_, 1);
  for (std::int64_t i = 0; i < std::ssize(only.values_); ++i)
    only.values_[i] = values_[i * bands_ + band];
  return only;
}

Sinogram Sinogram::halved() const {
  Sinogram half(views_, columns_ / 2, bands_);
#pragma omp parallel for
  for (std::int64_t view = 0; view < views_; ++view) {
    for (std::int64_t column = 0; column < 2 * half.columns_; ++column) {
      for (std::int64_t band = 0; band < bands_; ++band) {
        half.values_[half.index(view, column / 2, band)] += values_[index(view, column, band)] / 2;
      }
    }
  }
  return half;
}

Sinogram Sinogram::smoothed(std::int64_t reach) const {
  Sinogram smooth(views_, columns_, bands_);
#pragma omp parallel for collapse(2)
  for (std::int64_t view = 0; view < views_; ++view) {
    for (std::int64_t band = 0; band < bands_; ++band) {
      std::vector<double> sums(columns_ + 1);
      for (std::int64_t column = 0; column < columns_; ++column) {
        sums[column + 1] = sums[column] + values_[index(view, column, band)];
      }
      for (std::int64_t column = 0; column < columns_; ++column) {
        const std::int64_t first = std::max<std::int64_t>(column - reach, 0);
        const std::int64_t end = std::min(column + reach + 1, columns_);
        smooth.values_[index(view, column, band)] =
            static_cast<float>((sums[end] - sums[first]) / static_cast<double>(end - first));
      }
    }
  }
  return smooth;
}

Sinogram Sinogram::moving_part() const {
  const std::int64_t pitch = columns_ * bands_;
  std::vector<double> sums(pitch);
  for (std::int64_t first = 0; first < std::ssize(values_); first += pitch) {
    for (std::int64_t i = 0; i < pitch; ++i) sums[i] += values_[first + i];
  }
  std::vector<float> means(pitch);
  for (std::int64_t i = 0; i < pitch; ++i)
    means[i] = static_cast<float>(sums[i] / static_cast<double>(views_));
  Sinogram moving = *this;
  for (std::int64_t first = 0; first < std::ssize(values_); first += pitch) {
    for (std::int64_t i = 0; i < pitch; ++i) moving.values_[first + i] -= means[i];
  }
  return moving;
}

double Sinogram::variance() const {
  return variance_of(values_);
}

double Sinogram::distance(std::int64_t one, std::int64_t other) const {
  std::vector<float> difference(columns_ * bands_);
  std::ranges::transform(view(one), view(other), difference.begin(), std::minus{});
  return variance_of(difference);
}

double Sinogram::roughness() const {
  const std::int64_t pitch = columns_ * bands_;
  const std::int64_t end = std::ssize(values_) - pitch;
  double squares = 0;
#pragma omp simd reduction(+ : squares) simdlen(8)
  for (std::int64_t i = pitch; i < end; ++i) {
    const double bend = values_[i] - (values_[i - pitch] + values_[i + pitch]) / 2;
    squares += bend * bend;
  }
  return squares / static_cast<double>(std::max<std::int64_t>(views_ - 2, 1) * pitch);
}

// White noise has a roughness of 1.5 times its variance.
double Sinogram::movement() const {
  return moving_part().variance() - roughness() / 1.5;
}

}  // namespace triptych::ct
