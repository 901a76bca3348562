// What the cuda variants share: every stage up to the transformed rings.
#pragma once

#include "algorithms/align/align.hpp"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/libraries/fft.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::align {

inline __device__ float weigh(Phasor radii, float inner, float outer) {
  return radii.re * inner + radii.im * outer;
}

// A thread takes one sample of a pair of rings. Texture filtering's 8-bit weights would be too
// coarse.
static __global__ void resample_rings(Resampler resampler, const float* __restrict__ images,
                                      const Phasor* __restrict__ directions, int first,
                                      Phasor* polar) {
  const Rings rings = resampler.rings;
  const auto [sample, pair, image] = cuda::thread_place();
  if (sample >= rings.samples || pair >= rings.pairs()) return;
  Phasor* own = polar + static_cast<std::size_t>(image) * rings.polar_size();
  own[pair * rings.samples + sample] =
      resampler.sample(resampler.centre(images, first + image), pair, directions[sample]);
}

// A block takes one polar image, and each row of its threads a pair of rings at a time.
static __global__ void normalise_rings(Rings rings, Phasor* polar) {
  Phasor* own = polar + static_cast<std::size_t>(blockIdx.x) * rings.polar_size();
  const auto for_each_value = [&](const auto& function) {
    for (int pair = threadIdx.y; pair < rings.pairs(); pair += blockDim.y) {
      for (int sample = threadIdx.x; sample < rings.samples; sample += blockDim.x) {
        function(rings.radii(pair), own[pair * rings.samples + sample]);
      }
    }
  };

  Phasor sums{0, 0};
  for_each_value([&](Phasor radii, Phasor value) {
    sums = sums + Phasor{weigh(radii, value.re, value.im),
                         weigh(radii, std::abs(value.re), std::abs(value.im))};
  });
  sums = 1 / rings.total_weight() * cuda::sum_block(sums);
  const Phasor mean{sums.re, sums.re};
  // In units of the mean magnitude, no square is too large or too small for float32.
  const float per_unit = sums.im > 0 ? 1 / sums.im : 0;

  float squares = 0;
  for_each_value([&](Phasor radii, Phasor value) {
    const Phasor away = per_unit * (value - mean);
    squares += weigh(radii, away.re * away.re, away.im * away.im);
  });
  squares = cuda::sum_block(squares);
  const float scale =
      squares > 0 ? per_unit / std::sqrt(squares * static_cast<float>(rings.samples)) : 0;

  for_each_value([&](Phasor radii, Phasor& value) {
    const Phasor away = scale * (value - mean);
    value = {std::sqrt(radii.re) * away.re, std::sqrt(radii.im) * away.im};
  });
}

// `Spectra` stores both rings' values, in the order that a variant wants.
template <class Spectra>
__global__ void separate_rings(Rings rings, const Phasor* __restrict__ polar, int first,
                               Spectra spectra) {
  const auto [pair, frequency, image] = cuda::thread_place();
  if (pair >= rings.pairs() || frequency >= rings.frequencies()) return;
  const Phasor* own = polar + static_cast<std::size_t>(image) * rings.polar_size();
  spectra.store(first + image, pair, frequency,
                separate(own + pair * rings.samples, frequency, rings.samples));
}

template <class Spectra>
class CudaAligner : public Aligner {
 public:
  using DeviceType = cuda::Device;

 protected:
  CudaAligner(cuda::Device& device, const Options& options, const Settings& knobs, int tile_size)
      : Aligner(device, options, tile_size),
        images_(device, images_at_once() * search().image.count(), "the images"),
        directions_(device, rings().samples, "the rings' directions"),
        polar_(device, std::int64_t{tile_size} * rings().polar_size(), "the polar images"),
        peaks_(device, images_at_once() * search().shift_count(), "the peaks"),
        fft_(device, {rings().samples, std::int64_t{tile_size} * rings().pairs()}),
        resample_(device, resample_rings, knobs.extent("block-resample"), kResampleStage),
        normalise_(device, normalise_rings, kImageBlock, kNormaliseStage),
        separate_(device, separate_rings<Spectra>, {16, 16}, kFftStage) {
    directions_.upload(directions());
  }

  [[nodiscard]] const Phasor* directions_on_device() const { return directions_.data(); }
  [[nodiscard]] Peak* peaks_of(Tile tile) const { return peaks_.data() + tile.first; }

  void keep(Tile tile, Spectra spectra) const {
    separate_.launch({rings().pairs(), rings().frequencies(), tile.count}, rings(),
                     polar_.template as<Phasor>(), tile.first, spectra);
  }

 private:
  static constexpr Extent kImageBlock{64, 8};

  void upload(ArrayView<const float> images) final { images_.queue_upload(images); }

  void resample(const Resampler& resampler, Tile tile) final {
    resample_.launch({rings().samples, rings().pairs(), tile.count}, resampler, images_.data(),
                     directions_.data(), tile.first, polar_.template as<Phasor>());
  }

  void normalise(int count) final {
    normalise_.launch({count * kImageBlock.x, kImageBlock.y}, rings(),
                      polar_.template as<Phasor>());
  }

  void transform(int /*count*/) final { fft_.transform(polar_, FftDirection::forward); }
  void download(std::span<Peak> peaks) final { peaks_.download(peaks); }

  cuda::Buffer<float> images_;
  cuda::Buffer<Phasor> directions_;
  cuda::Buffer<float2> polar_;
  cuda::Buffer<Peak> peaks_;
  cuda::Fft fft_;
  cuda::Kernel<decltype(&resample_rings)> resample_;
  cuda::Kernel<decltype(&normalise_rings)> normalise_;
  cuda::Kernel<decltype(&separate_rings<Spectra>)> separate_;
};

}  // namespace triptych::align
