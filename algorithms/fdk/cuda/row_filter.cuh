// Weighs and filters a batch of views. A row and its opposite go through the FFT together, as the
// real and imaginary parts of one, and so come out as the texel of a mirrored image.
#pragma once

#include "algorithms/fdk/fdk.hpp"
#include "backends/cuda/fft.hpp"
#include "backends/cuda/launch.cuh"

namespace triptych::fdk {

// The pairs of rows that are in the FFT's batch. A thread has one point of one pair.
struct RowPairs {
  float2* points;
  int length;
  int count;
  int first;  // among all the pairs of the batch of views
  int columns;
  int rows;
  int views;

  [[nodiscard]] static __device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
  [[nodiscard]] static __device__ int pair() { return blockIdx.y * blockDim.y + threadIdx.y; }
  [[nodiscard]] __device__ int view() const { return (first + pair()) / ((rows + 1) / 2); }
  [[nodiscard]] __device__ int row() const { return (first + pair()) % ((rows + 1) / 2); }
  [[nodiscard]] __device__ int opposite_row() const { return rows - 1 - row(); }

  [[nodiscard]] __device__ bool has_point() const { return column() < length && pair() < count; }
  [[nodiscard]] __device__ bool has_pixel() const {
    return column() < columns && pair() < count && view() < views;
  }
  [[nodiscard]] __device__ float2& point() const { return points[pair() * length + column()]; }
};

// On the device.
struct RawViews {
  const float* pixels;   // [view][row][column]
  const float* weights;  // [view][column]
  const float* cosines;  // [row][column]
  int count;
};

static __global__ void pack_rows(RowPairs pairs, RawViews raw) {
  if (!pairs.has_point()) return;
  float2 value{0, 0};
  if (pairs.has_pixel()) {
    const float* view =
        raw.pixels + static_cast<std::size_t>(pairs.view()) * pairs.rows * pairs.columns;
    const float weight = raw.weights[pairs.view() * pairs.columns + RowPairs::column()];
    const int own = pairs.row() * pairs.columns + RowPairs::column();
    const int opposite = pairs.opposite_row() * pairs.columns + RowPairs::column();
    value = {weight * raw.cosines[own] * view[own],
             weight * raw.cosines[opposite] * view[opposite]};
  }
  pairs.point() = value;
}

static __global__ void apply_response(RowPairs pairs, const float* __restrict__ response) {
  if (!pairs.has_point()) return;
  const float2 value = pairs.point();
  const float factor = response[RowPairs::column()];
  pairs.point() = {factor * value.x, factor * value.y};
}

template <class Images>
__global__ void unpack_rows(RowPairs pairs, Images images) {
  if (!pairs.has_pixel()) return;
  const float2 value = pairs.point();
  images.store(RowPairs::column(), pairs.opposite_row(), pairs.view(), value.y, value.x);
  images.store(RowPairs::column(), pairs.row(), pairs.view(), value.x, value.y);
}

template <class Images>
class RowFilter {
 public:
  RowFilter(cuda::Device& device, const Plan& plan, const Tables& tables, const Extent& block)
      : plan_(plan),
        pack_(device, pack_rows, block, kFilterStage),
        apply_(device, apply_response, block, kFilterStage),
        unpack_(device, unpack_rows<Images>, block, kFilterStage),
        response_(device, plan.fft.length, "the filter"),
        points_(device, plan.fft.count(), "a batch of spectra"),
        fft_(device, plan.fft) {
    response_.upload(tables.response);
  }

  void filter(const RawViews& raw, const Images& images) const {
    const Extent all_points{plan_.fft.length, plan_.fft.rows};
    RowPairs pairs{.points = points_.data(),
                   .length = static_cast<int>(plan_.fft.length),
                   .count = static_cast<int>(plan_.fft.rows),
                   .first = 0,
                   .columns = static_cast<int>(plan_.band.x),
                   .rows = static_cast<int>(plan_.band.y),
                   .views = raw.count};
    for (; pairs.first < raw.count * plan_.row_pairs(); pairs.first += pairs.count) {
      pack_.launch(all_points, pairs, raw);
      fft_.transform(points_, FftDirection::forward);
      apply_.launch(all_points, pairs, response_.data());
      fft_.transform(points_, FftDirection::inverse);
      unpack_.launch({plan_.band.x, plan_.fft.rows}, pairs, images);
    }
  }

 private:
  Plan plan_;
  cuda::Kernel<decltype(&pack_rows)> pack_;
  cuda::Kernel<decltype(&apply_response)> apply_;
  cuda::Kernel<decltype(&unpack_rows<Images>)> unpack_;
  cuda::Buffer<float> response_;
  cuda::Buffer<float2> points_;
  cuda::Fft fft_;
};

}  // namespace triptych::fdk
