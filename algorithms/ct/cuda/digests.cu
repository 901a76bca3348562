// Sinograms and profiles of a scan that lies on a device.
#include "algorithms/ct/scan/on_device.hpp"
#include "backends/cuda/values/temporary.cuh"

namespace triptych::ct {
namespace {

using cuda::Temporary;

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

__device__ double greatest_mean(const float* line, std::int64_t length, std::int64_t stride,
                                std::int64_t bands) {
  const std::int64_t band_length = ceil_div(length, bands);
  double greatest = -INFINITY;
  for (std::int64_t band = 0; band < bands; ++band) {
    const std::int64_t end = std::min((band + 1) * band_length, length);
    double sum = 0;
#pragma unroll 8
    for (std::int64_t i = band * band_length; i < end; ++i) sum += line[i * stride];
    greatest = fmax(greatest, sum / static_cast<double>(band_length));
  }
  return greatest;
}

__global__ void make_profiles(std::int64_t count, const float* scan, Extent detector,
                              const std::int64_t* views, std::int64_t bands, double* profiles) {
  const std::int64_t index = cuda::thread_index();
  if (index >= count) return;
  const float* image = scan + views[index / (detector.x + detector.y)] * detector.x * detector.y;
  const std::int64_t column = index % (detector.x + detector.y);
  const std::int64_t row = column - detector.x;
  profiles[index] = row < 0 ? greatest_mean(image + column, detector.y, detector.x, bands)
                            : greatest_mean(image + row * detector.x, detector.x, 1, bands);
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
  const Temporary<std::int64_t> rows_there(rows);
  const Temporary<std::int64_t> starts_there(starts);
  const BandList list{rows_there.data(), starts_there.data(), std::ssize(bands)};
  const std::int64_t count = views * detector.x * list.count;
  const Temporary<float> means(count);
  cuda::launch_for_each(average_bands, count, scan, detector, list, means.data());
  return means.download();
}

std::vector<double> profiles_on_device(const float* scan, const Extent& detector,
                                       std::span<const std::int64_t> views, std::int64_t bands) {
  const Temporary<std::int64_t> views_there(views);
  const std::int64_t count = std::ssize(views) * (detector.x + detector.y);
  const Temporary<double> profiles(count);
  cuda::launch_for_each(make_profiles, count, scan, detector, views_there.data(), bands,
                        profiles.data());
  return profiles.download();
}

}  // namespace triptych::ct
