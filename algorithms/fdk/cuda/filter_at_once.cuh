// The row filter as one kernel, in the passes of ../passes.hpp. A block takes a pair of rows, and
// each pixel is read once and written once.
#pragma once

#include "algorithms/fdk/cuda/row_filter.cuh"
#include "algorithms/fdk/passes.hpp"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/register_fft.cuh"

namespace triptych::fdk {

using ThreadPoints = cuda::Points<kThreadPoints>;

// The index in the row of a thread's point, in the pass with this stride.
inline __device__ int place_of(int point, int stride) {
  const int offset = static_cast<int>(threadIdx.x % stride);
  return (static_cast<int>(threadIdx.x) - offset) * kThreadPoints + offset + point * stride;
}

// Redistributes points among threads between two passes. One pad after every 16 points avoids bank
// conflicts.
__device__ __forceinline__ void exchange_points(ThreadPoints& points, Phasor* row, int stride,
                                                int next_stride) {
  const auto at = [row](int place) -> Phasor& { return row[place + (place >> 4)]; };
#pragma unroll
  for (int i = 0; i < kThreadPoints; ++i) at(place_of(i, stride)) = points.at[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kThreadPoints; ++i) points.at[i] = at(place_of(i, next_stride));
}

// Applies the twiddle factors between a pass and the next finer one.
__device__ __forceinline__ void twiddle(ThreadPoints& points, int stride) {
  ThreadPoints powers{};
  const float turns = static_cast<float>(threadIdx.x % stride) / (kThreadPoints * stride);
  sincospif(2 * turns, &powers.at[1].im, &powers.at[1].re);
#pragma unroll
  for (int i = 2; i < kThreadPoints; ++i) powers.at[i] = powers.at[i / 2] * powers.at[i - i / 2];
#pragma unroll
  for (int i = 1; i < kThreadPoints; ++i) points.at[i] = points.at[i] * powers.at[i];
}

template <int kRadix>
__device__ __forceinline__ void transform_in_groups(ThreadPoints& points) {
#pragma unroll
  for (int first = 0; first < kThreadPoints; first += kRadix) {
    cuda::Points<kRadix> group{};
#pragma unroll
    for (int i = 0; i < kRadix; ++i) group.at[i] = points.at[first + i];
    group = cuda::inverse_fft(group);
#pragma unroll
    for (int i = 0; i < kRadix; ++i) points.at[first + i] = group.at[i];
  }
}

// The response is even, so either direction may come first. Conjugating inverts the second.
template <int kThreads>
__device__ __forceinline__ void convolve(ThreadPoints& points, const float* __restrict__ response) {
  constexpr int kLastRadix = kThreads / kThreadPoints;
  __shared__ Phasor row[(kThreadPoints + 1) * kThreads];  // NOLINT(*-c-arrays)

  points = cuda::inverse_fft(points);
  twiddle(points, kThreads);
  exchange_points(points, row, kThreads, kLastRadix);
  points = cuda::inverse_fft(points);
  twiddle(points, kLastRadix);
  exchange_points(points, row, kLastRadix, 1);
  transform_in_groups<kLastRadix>(points);

#pragma unroll
  for (int i = 0; i < kThreadPoints; ++i)
    points.at[i] = response[i * kThreads + threadIdx.x] * conjugate(points.at[i]);

  transform_in_groups<kLastRadix>(points);
  exchange_points(points, row, 1, kLastRadix);
  twiddle(points, kLastRadix);
  points = cuda::inverse_fft(points);
  exchange_points(points, row, kLastRadix, kThreads);
  twiddle(points, kThreads);
  points = cuda::inverse_fft(points);
#pragma unroll
  for (Phasor& point : points.at) point = conjugate(point);
}

// The second half of each thread's points is padding.
template <int kThreads>
__device__ __forceinline__ ThreadPoints filtered_pair(const RawViews& raw, const float* response,
                                                      int row, int view) {
  ThreadPoints points{};
#pragma unroll
  for (int i = 0; i < kThreadPoints / 2; ++i) {
    const int column = i * kThreads + threadIdx.x;
    if (column < raw.columns) points.at[i] = raw.weighted_pair(column, row, view);
  }
  convolve<kThreads>(points, response);
  return points;
}

template <int kThreads, class Images>
__global__ __launch_bounds__(kThreads) void filter_rows(RawViews raw, const float* response,
                                                        Images images) {
  constexpr bool kOpposed = is_opposed(Images::kSharing);
  const int row = blockIdx.x;
  const int view = blockIdx.y;
  const ThreadPoints near = filtered_pair<kThreads>(raw, response, row, view);
  const ThreadPoints far =
      kOpposed ? filtered_pair<kThreads>(raw.opposites(), response, row, view) : near;
#pragma unroll
  for (int i = 0; i < kThreadPoints / 2; ++i) {
    const int column = i * kThreads + threadIdx.x;
    if (column < raw.columns) raw.store_pair(images, column, row, view, near.at[i], far.at[i]);
  }
}

template <class Images>
class FusedFilter final : public RowFilter<Images> {
 public:
  FusedFilter(cuda::Device& device, const Plan& plan, const Tables& tables)
      : threads_(plan.fft.length / kThreadPoints),
        row_pairs_(plan.row_pairs()),
        kernel_(device, kernel_for(threads_), {threads_}, kFilterStage),
        response_(device, plan.fft.length, "the filter") {
    response_.upload(in_order_of_passes(tables.response));
  }

  void filter(const RawViews& raw, const Images& images) const override {
    kernel_.launch({row_pairs_ * threads_, raw.count}, raw, response_.data(), images);
  }

 private:
  using Function = void (*)(RawViews, const float*, Images);

  template <int kThreads = kMaxFusedLength / kThreadPoints>
  static Function kernel_for(std::int64_t threads) {
    if constexpr (kThreads > kMinFusedLength / kThreadPoints) {
      if (threads < kThreads) return kernel_for<kThreads / 2>(threads);
    }
    return filter_rows<kThreads, Images>;
  }

  std::int64_t threads_;
  std::int64_t row_pairs_;
  cuda::Kernel<Function> kernel_;
  cuda::Buffer<float> response_;
};

}  // namespace triptych::fdk
