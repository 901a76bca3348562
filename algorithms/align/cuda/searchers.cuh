// From the matrix products to the peaks.
#pragma once

#include <cuda_fp16.h>

#include <memory>

#include "algorithms/align/cuda/aligner.cuh"
#include "backends/cuda/register_fft.cuh"

namespace triptych::align {

inline constexpr int kSearchThreads = 256;

inline __device__ float2 widened(float2 pair) {
  return pair;
}
inline __device__ float2 widened(const __half2& pair) {
  return __half22float2(pair);
}

// [frequency][polar image][its real or imaginary part][reference], each with both of the
// reference's parts.
template <class Pair>
struct ProductTable {
  const Pair* values;
  std::size_t frequency_pitch;
  int part_pitch;
  int references;
  int samples;
  float scale;
  Phasor bias;

  // The spectrum of the image's correlation with the reference, at any frequency below `samples`.
  [[nodiscard]] __device__ Phasor spectrum(int image, int reference, int frequency) const {
    const bool negative = 2 * frequency > samples;
    const Pair* real = values + (negative ? samples - frequency : frequency) * frequency_pitch +
                       2 * image * part_pitch + reference;
    const float2 re = widened(__ldg(real));
    const float2 im = widened(__ldg(real + part_pitch));
    const Products sums{re.x, re.y, im.x, im.y};
    const Phasor value = scale * (negative ? sums.opposite() : sums).combined();
    return frequency == 0 ? value + bias : value;
  }
};

struct Candidate {
  float score;
  int index;

  // Call in order of rising index, so that a tie keeps the lowest.
  __device__ void consider(float other_score, int other_index) {
    if (other_score > score) *this = {other_score, other_index};
  }

  __device__ void consider(Phasor scores, int pair) {
    consider(scores.re, 2 * pair);
    consider(scores.im, 2 * pair + 1);
  }

  // The whole block must call it.
  [[nodiscard]] __device__ int best_index_in_block() const {
    const auto better = [](Candidate a, Candidate b) {
      return a.score > b.score || (a.score == b.score && a.index < b.index) ? a : b;
    };
    return cuda::reduce_block(*this, better).index;
  }
};

// A block takes one polar image and a few references, which lie along threadIdx.x so that their
// products are read in whole sectors. The inverse FFT is one of kFirst points in each thread, a
// transposition in shared memory, and one of kSecond points. No score reaches global memory.
template <class Pair, int kFirst, int kSecond>
__global__ __launch_bounds__(kSearchThreads) void transform_and_search(
    ProductTable<Pair> table, const Phasor* __restrict__ roots, Peak* candidates) {
  constexpr int kSamples = kFirst * kSecond;
  constexpr int kLanes = kSearchThreads / kSecond;
  __shared__ Phasor values[kSamples][kLanes];  // NOLINT(*-c-arrays)
  const int lane = threadIdx.x;
  const int own = threadIdx.y;
  const int image = blockIdx.y;
  // Lanes past the last reference repeat it.
  const int reference = min(static_cast<int>(blockIdx.x) * kLanes + lane, table.references - 1);

  cuda::Points<kFirst> first{};
#pragma unroll
  for (int i = 0; i < kFirst; ++i)
    first.at[i] = table.spectrum(image, reference, i * kSecond + own);
  first = cuda::inverse_fft(first);
#pragma unroll
  for (int i = 0; i < kFirst; ++i) values[own * kFirst + i][lane] = first.at[i] * roots[own * i];
  __syncthreads();

  Candidate best{kNoScore, 2 * kSamples * reference};
  if (own < kFirst) {
    cuda::Points<kSecond> second{};
#pragma unroll
    for (int i = 0; i < kSecond; ++i) second.at[i] = values[i * kFirst + own][lane];
    second = cuda::inverse_fft(second);
#pragma unroll
    for (int i = 0; i < kSecond; ++i) {
      const int turn = i * kFirst + own;
      values[turn][lane] = second.at[i];
      best.consider(second.at[i], reference * kSamples + turn);
    }
  }
  const int index = best.best_index_in_block();
  if (cuda::thread_rank() > 0) return;
  const Phasor* correlation = &values[0][index / 2 / kSamples % kLanes];
  candidates[image * gridDim.x + blockIdx.x] = peak_at(correlation, index, kSamples, kLanes);
}

// A block takes one polar image, which has `count` candidates.
static __global__ void pick_candidates(const Peak* __restrict__ candidates, int count,
                                       Peak* peaks) {
  const Peak* own = candidates + blockIdx.x * count;
  Candidate best{kNoScore, 0};
  for (int i = threadIdx.x; i < count; i += blockDim.x) best.consider(own[i].score, i);
  const int index = best.best_index_in_block();
  if (threadIdx.x == 0) peaks[blockIdx.x] = own[index];
}

// A thread takes one frequency of one reference and polar image.
template <class Pair>
__global__ void gather_spectra(ProductTable<Pair> table, Phasor* correlations) {
  const auto [reference, frequency, image] = cuda::thread_place();
  if (reference >= table.references || frequency >= table.samples) return;
  correlations[(image * table.references + reference) * table.samples + frequency] =
      table.spectrum(image, reference, frequency);
}

// A block takes one polar image, which has `count` pairs of scores.
static __global__ void search_scores(const Phasor* __restrict__ correlations, int count,
                                     int samples, Peak* peaks) {
  const Phasor* own = correlations + blockIdx.x * count;
  Candidate best{kNoScore, 0};
  for (int i = threadIdx.x; i < count; i += blockDim.x) best.consider(own[i], i);
  const int index = best.best_index_in_block();
  if (threadIdx.x == 0)
    peaks[blockIdx.x] = peak_at(own + index / 2 / samples * samples, index, samples);
}

// The largest sizes that a tile can have.
struct SearchSize {
  int images;
  int references;
  int samples;
};

template <class Pair>
class Searcher : public Interface {
 public:
  // `roots` are exp(2πi · sample / samples).
  virtual void search(const ProductTable<Pair>& table, int images, const Phasor* roots,
                      Peak* peaks) const = 0;
};

template <class Pair, int kFirst, int kSecond>
class FusedSearcher final : public Searcher<Pair> {
 public:
  FusedSearcher(cuda::Device& device, const SearchSize& size)
      : groups_(static_cast<int>(ceil_div(size.references, kBlock.x))),
        candidates_(device, size.images * groups_, "the peaks"),
        search_(device, transform_and_search<Pair, kFirst, kSecond>, kBlock, kPeakStage),
        pick_(device, pick_candidates, {kPickThreads}, kPeakStage) {}

  void search(const ProductTable<Pair>& table, int images, const Phasor* roots,
              Peak* peaks) const override {
    search_.launch({table.references, images * kBlock.y}, table, roots, candidates_.data());
    pick_.launch({images * kPickThreads}, candidates_.data(), groups_, peaks);
  }

 private:
  static constexpr Extent kBlock{kSearchThreads / kSecond, kSecond};
  static constexpr std::int64_t kPickThreads = 64;

  int groups_;
  cuda::Buffer<Peak> candidates_;  // [polar image][group of references]
  cuda::Kernel<decltype(&transform_and_search<Pair, kFirst, kSecond>)> search_;
  cuda::Kernel<decltype(&pick_candidates)> pick_;
};

// For rings of any length: a tile's correlations go through cuFFT.
template <class Pair>
class TiledSearcher final : public Searcher<Pair> {
 public:
  TiledSearcher(cuda::Device& device, const SearchSize& size)
      : correlations_(device, std::int64_t{size.images} * size.references * size.samples,
                      "the correlations"),
        inverse_(device, {size.samples, size.images * size.references}),
        search_(device, search_scores, {cuda::kMaxThreads}, kPeakStage),
        gather_(device, gather_spectra<Pair>, {8, 32}, kPeakStage) {}

  void search(const ProductTable<Pair>& table, int images, const Phasor* /*roots*/,
              Peak* peaks) const override {
    gather_.launch({table.references, table.samples, images}, table, correlations_.as<Phasor>());
    inverse_.transform(correlations_, FftDirection::inverse);
    search_.launch({images * cuda::kMaxThreads}, correlations_.as<Phasor>(),
                   table.references * table.samples, table.samples, peaks);
  }

 private:
  cuda::Buffer<float2> correlations_;  // [polar image][reference][frequency or turn]
  cuda::Fft inverse_;
  cuda::Kernel<decltype(&search_scores)> search_;
  cuda::Kernel<decltype(&gather_spectra<Pair>)> gather_;
};

template <class Pair>
std::unique_ptr<Searcher<Pair>> make_searcher(cuda::Device& device, const SearchSize& size) {
  switch (size.samples) {
    case 64:
      return std::make_unique<FusedSearcher<Pair, 8, 8>>(device, size);
    case 128:
      return std::make_unique<FusedSearcher<Pair, 8, 16>>(device, size);
    case 256:
      return std::make_unique<FusedSearcher<Pair, 16, 16>>(device, size);
    case 512:
      return std::make_unique<FusedSearcher<Pair, 16, 32>>(device, size);
    default:
      return std::make_unique<TiledSearcher<Pair>>(device, size);
  }
}

}  // namespace triptych::align
