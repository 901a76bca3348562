// The paper's design: one particle at a time, with all its correlations in memory, cuFFT for both
// transforms, and cuBLAS for the peak.
#pragma once

#include <limits>

#include "algorithms/align/cuda/aligner.cuh"
#include "backends/cuda/libraries/blas.hpp"

namespace triptych::align {

// [image][ring][frequency]
struct PlainSpectra {
  Rings rings;
  Phasor* values;

  [[nodiscard]] __device__ Phasor* of(int image) const {
    return values + static_cast<std::size_t>(image) * rings.spectrum_size();
  }

  __device__ void store(int image, int pair, int frequency, RingPair both) const {
    Phasor* inner = of(image) + 2 * pair * rings.frequencies() + frequency;
    inner[0] = both.inner;
    inner[rings.frequencies()] = both.outer;
  }
};

// A thread takes one frequency of one shift and one reference.
static __global__ void correlate_pairs(PlainSpectra particle, PlainSpectra references, int count,
                                       Phasor bias, Phasor* correlations) {
  const Rings rings = particle.rings;
  const auto [frequency, reference, shift] = cuda::thread_place();
  if (frequency >= rings.frequencies() || reference >= count) return;
  const Products sums =
      sum_over_rings(particle.of(shift), references.of(reference), frequency, rings);
  sums.store(correlations + (shift * count + reference) * rings.samples, frequency, rings.samples,
             bias);
}

// The index of the best score at a particle's best shift, and at up to four neighbouring shifts.
struct BestScores {
  int count;
  int indices[5];  // NOLINT(*-c-arrays)
};

// A thread takes one shift.
static __global__ void note_peaks(const Phasor* correlations, BestScores finds, int shifts,
                                  int per_shift, int samples, float lift, Peak* peaks) {
  const int shift = cuda::thread_place().x;
  if (shift >= shifts) return;
  peaks[shift] = {kNoScore, kNoScore, kNoScore, 0};
  for (int i = 0; i < finds.count; ++i) {
    const int index = finds.indices[i];
    if (index / per_shift != shift) continue;
    const Peak peak =
        peak_at(correlations + index / 2 / samples * samples, index % per_shift, samples);
    peaks[shift] = {peak.score - lift, peak.before - lift, peak.after - lift, peak.index};
  }
}

class CudaPlain final : public CudaAligner<PlainSpectra> {
 public:
  CudaPlain(cuda::Device& device, const Options& options, const Settings& knobs)
      : CudaAligner(device, options, knobs, options.search.shift_count()),
        per_shift_(2 * references() * rings().samples),
        references_(device, std::int64_t{references()} * rings().spectrum_size(),
                    "the references' spectra"),
        particle_(device, std::int64_t{tile_size()} * rings().spectrum_size(),
                  "a particle's spectra"),
        correlations_(device, countable_scores() / 2, "a particle's correlations"),
        inverse_(device, {rings().samples, tile_size() * references()}),
        blas_(device),
        correlate_(device, correlate_pairs, knobs.extent("block")),
        note_(device, note_peaks, {128}, kPeakStage) {
    static_cast<void>(best_of(0, tile_size()));  // cuBLAS loads a kernel when it first needs it.
  }

 private:
  [[nodiscard]] std::int64_t countable_scores() const {
    const std::int64_t scores = std::int64_t{tile_size()} * per_shift_;
    if (scores <= std::numeric_limits<int>::max()) return scores;
    throw unsupported(
        "a particle has more scores than cuBLAS counts; the variant tuned takes them");
  }

  // cuBLAS looks for the largest magnitude, so all scores are lifted to above 0.
  [[nodiscard]] float lift() const { return 1 + search().handicap(); }

  void keep_references(Tile tile) override { keep(tile, {rings(), references_.data()}); }
  void keep_particles(int count) override { keep({0, count}, {rings(), particle_.data()}); }

  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] {
      correlate_.launch({rings().frequencies(), references(), tile.count},
                        PlainSpectra{rings(), particle_.data()},
                        PlainSpectra{rings(), references_.data()}, references(),
                        bias() + Phasor{lift(), lift()}, correlations_.as<Phasor>());
    });
    clock.part(kFftStage, [&] { inverse_.transform(correlations_, FftDirection::inverse); });
    clock.part(kPeakStage, [&] { search_scores(tile); });
  }

  void search_scores(Tile tile) const {
    BestScores finds{1, {best_of(0, tile.count)}};
    for (const int shift : search().neighbours(finds.indices[0] / per_shift_)) {
      finds.indices[finds.count++] = best_of(shift, 1);
    }
    note_.launch({tile.count}, correlations_.as<Phasor>(), finds, tile.count, per_shift_,
                 rings().samples, lift(), peaks_of(tile));
  }

  [[nodiscard]] int best_of(int first_shift, int shifts) const {
    const int first = first_shift * per_shift_;
    return first + blas_.index_of_largest(correlations_.as<float>() + first, shifts * per_shift_);
  }

  int per_shift_;  // scores
  cuda::Buffer<Phasor> references_;
  cuda::Buffer<Phasor> particle_;
  cuda::Buffer<float2> correlations_;  // [shift][reference][frequency or turn]
  cuda::Fft inverse_;
  cuda::Blas blas_;
  cuda::Kernel<decltype(&correlate_pairs)> correlate_;
  cuda::Kernel<decltype(&note_peaks)> note_;
};

}  // namespace triptych::align
