// The paper's row filter: a forward and an inverse cuFFT, with kernels before, between and after.
#pragma once

#include "algorithms/fdk/cuda/row_filter.cuh"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/libraries/fft.hpp"
#include "backends/cuda/thread_place.cuh"

namespace triptych::fdk {

// The pairs of rows that are in the FFT's batch. A thread has one point of one pair.
struct RowPairs {
  RawViews raw;
  Phasor* points;
  int length;
  int count;
  int first;  // among all the pairs of the batch of views

  [[nodiscard]] static __device__ int column() { return cuda::thread_place().x; }
  [[nodiscard]] static __device__ int pair() { return cuda::thread_place().y; }
  [[nodiscard]] __device__ int view() const { return (first + pair()) / ((raw.rows + 1) / 2); }
  [[nodiscard]] __device__ int row() const { return (first + pair()) % ((raw.rows + 1) / 2); }

  [[nodiscard]] __device__ bool has_point() const { return column() < length && pair() < count; }
  [[nodiscard]] __device__ bool has_pixel() const {
    return column() < raw.columns && pair() < count && view() < raw.count;
  }
  [[nodiscard]] __device__ Phasor& point() const { return points[pair() * length + column()]; }
};

static __global__ void pack_rows(RowPairs pairs) {
  if (!pairs.has_point()) return;
  pairs.point() = pairs.has_pixel()
                      ? pairs.raw.weighted_pair(RowPairs::column(), pairs.row(), pairs.view())
                      : Phasor{0, 0};
}

static __global__ void apply_response(RowPairs pairs, const float* __restrict__ response) {
  if (pairs.has_point()) pairs.point() = response[RowPairs::column()] * pairs.point();
}

template <class Images>
__global__ void unpack_rows(RowPairs pairs, Images images) {
  if (!pairs.has_pixel()) return;
  pairs.raw.store_pair(images, RowPairs::column(), pairs.row(), pairs.view(), pairs.point());
}

template <class Images>
class UnfusedFilter final : public RowFilter<Images> {
 public:
  UnfusedFilter(cuda::Device& device, const Plan& plan, const Tables& tables, const Extent& block)
      : plan_(plan),
        pack_(device, pack_rows, block, kFilterStage),
        apply_(device, apply_response, block, kFilterStage),
        unpack_(device, unpack_rows<Images>, block, kFilterStage),
        response_(device, plan.fft.length, "the filter"),
        points_(device, plan.fft.count(), "a batch of spectra"),
        fft_(device, plan.fft) {
    response_.upload(tables.response);
  }

  void filter(const RawViews& raw, const Images& images) const override {
    const Extent all_points{plan_.fft.length, plan_.fft.rows};
    RowPairs pairs{.raw = raw,
                   .points = points_.as<Phasor>(),
                   .length = static_cast<int>(plan_.fft.length),
                   .count = static_cast<int>(plan_.fft.rows),
                   .first = 0};
    for (; pairs.first < raw.count * plan_.row_pairs(); pairs.first += pairs.count) {
      pack_.launch(all_points, pairs);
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
