// Sinograms and profiles of a scan that lies on a device.
#include "algorithms/ct/scan/on_device.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::ct {
namespace {

constexpr int kWarp = 32;

// The rows of all bands in one list, and where each band starts in it.
struct BandList {
  const std::int64_t* rows;
  const std::int64_t* starts;
  std::int64_t count;
};

__global__ void average_bands(std::int64_t count, const float* scan, Extent detector,
                              BandList bands, float* means) {
  const std::int64_t index = cuda::thread_index();
  if (index >= count) return;
  const std::int64_t column = index % detector.x;
  const std::int64_t band = index / detector.x % bands.count;
  const std::int64_t view = index / detector.x / bands.count;
  const float share = 1 / static_cast<float>(bands.starts[band + 1] - bands.starts[band]);
  float mean = 0;
#pragma unroll 16
  for (std::int64_t i = bands.starts[band]; i < bands.starts[band + 1]; ++i) {
    // Rounded as on the host, so that both find the same axis.
    mean += __fmul_rn(share, scan[(view * detector.y + bands.rows[i]) * detector.x + column]);
  }
  means[(view * detector.x + column) * bands.count + band] = mean;
}

struct ProfileViews {
  const float* scan;
  Extent detector;
  const std::int64_t* views;
  std::int64_t bands;
  float* profiles;

  [[nodiscard]] __device__ const float* image(std::int64_t index) const {
    return scan + views[index] * detector.x * detector.y;
  }
  [[nodiscard]] __device__ float* profiles_of(std::int64_t index) const {
    return profiles + index * (detector.x + detector.y);
  }
};

// A thread for each column of each view.
__global__ void profile_columns(std::int64_t count, ProfileViews views) {
  const std::int64_t index = cuda::thread_index();
  if (index >= count) return;
  const std::int64_t columns = views.detector.x;
  const std::int64_t rows = views.detector.y;
  const float* column = views.image(index / columns) + index % columns;
  const std::int64_t height = ceil_div(rows, views.bands);
  double greatest = -INFINITY;
  for (std::int64_t band = 0; band < views.bands; ++band) {
    const std::int64_t end = std::min((band + 1) * height, rows);
    double sum = 0;
#pragma unroll 16
    for (std::int64_t row = band * height; row < end; ++row) sum += column[row * columns];
    greatest = fmax(greatest, sum / static_cast<double>(height));
  }
  views.profiles_of(index / columns)[index % columns] = static_cast<float>(greatest);
}

// A warp for each row of each view, so that neighbouring threads read neighbouring pixels.
__global__ void profile_rows(std::int64_t count, ProfileViews views) {
  if (cuda::thread_index() >= count) return;
  const std::int64_t index = cuda::thread_index() / kWarp;
  const std::int64_t columns = views.detector.x;
  const std::int64_t rows = views.detector.y;
  const float* row = views.image(index / rows) + index % rows * columns;
  const std::int64_t width = ceil_div(columns, views.bands);
  double greatest = -INFINITY;
  for (std::int64_t band = 0; band < views.bands; ++band) {
    const std::int64_t end = std::min((band + 1) * width, columns);
    double sum = 0;
#pragma unroll 4
    for (std::int64_t x = band * width + threadIdx.x % kWarp; x < end; x += kWarp) sum += row[x];
    for (int lanes = kWarp / 2; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0U, sum, lanes);
    greatest = fmax(greatest, sum / static_cast<double>(width));
  }
  if (threadIdx.x % kWarp == 0)
    views.profiles_of(index / rows)[columns + index % rows] = static_cast<float>(greatest);
}

}  // namespace

std::vector<float> mean_rows_on_device(const float* scan, const Extent& detector,
                                       std::int64_t views,
                                       const std::vector<std::vector<std::int64_t>>& bands) {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> starts{0};
  for (const std::vector<std::int64_t>& band : bands) {
    rows.insert(rows.end(), band.begin(), band.end());
    starts.push_back(std::ssize(rows));
  }
  const Storage<std::int64_t> rows_there(rows, Memory::cuda);
  const Storage<std::int64_t> starts_there(starts, Memory::cuda);
  const BandList list{rows_there.data(), starts_there.data(), std::ssize(bands)};
  const std::int64_t count = views * detector.x * list.count;
  const Storage<float> means(count, Memory::cuda);
  cuda::launch_for_each(average_bands, count, scan, detector, list, means.data());
  return means.to_vector();
}

std::vector<float> profiles_on_device(const float* scan, const Extent& detector,
                                      std::span<const std::int64_t> views, std::int64_t bands) {
  const Storage<std::int64_t> views_there(views, Memory::cuda);
  const std::int64_t count = std::ssize(views);
  const Storage<float> profiles(count * (detector.x + detector.y), Memory::cuda);
  const ProfileViews sample{scan, detector, views_there.data(), bands, profiles.data()};
  cuda::launch_for_each(profile_columns, count * detector.x, sample);
  cuda::launch_for_each(profile_rows, count * detector.y * kWarp, sample);
  return profiles.to_vector();
}

}  // namespace triptych::ct
