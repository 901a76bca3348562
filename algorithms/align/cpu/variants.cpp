#include "algorithms/align/cpu/aligner.hpp"

namespace triptych::align {
namespace {

// sum_over_rings() at every frequency, in the order that the spectra lie in memory.
std::vector<Products> sum_ring_by_ring(const Phasor* particle, const Phasor* reference,
                                       Rings rings) {
  const int frequencies = rings.frequencies();
  std::vector<Products> sums(frequencies);
  for (int ring = 0; ring < rings.count; ++ring) {
    for (int frequency = 0; frequency < frequencies; ++frequency) {
      sums[frequency].add(particle[ring * frequencies + frequency],
                          reference[ring * frequencies + frequency]);
    }
  }
  return sums;
}

// The paper's stages, one after the other, with all of a tile's correlations in memory.
class Plain final : public CpuAligner {
 public:
  Plain(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuAligner(device, options, knobs, storing_correlations(options, 256 * kMebibyte)),
        references_(device, std::int64_t{references()} * rings().spectrum_size(),
                    "the references' spectra"),
        particles_(device, std::int64_t{tile_size()} * rings().spectrum_size(),
                   "the particles' spectra"),
        correlations_(device, tile_size(), references() * rings().samples, "the correlations"),
        inverse_({rings().samples, references()}) {}

 private:
  void keep_references(Tile tile) override { keep(tile, references_); }
  void keep_particles(int count) override { keep({0, count}, particles_); }

  void keep(Tile tile, cpu::Vector<Phasor>& spectra) {
    const std::int64_t size = rings().spectrum_size();
    const int frequencies = rings().frequencies();
    for_each_coefficient(tile.count, [&](int image, int ring, int frequency, Phasor value) {
      spectra[(tile.first + image) * size + ring * frequencies + frequency] = value;
    });
  }

  void find_peaks(Tile tile, StageClock& clock) override {
    clock.part(kCorrelateStage, [&] { correlate(tile.count); });
    clock.part(kFftStage, [&] { transform_back(tile.count); });
    clock.part(kPeakStage, [&] { search_scores(tile); });
  }

  void correlate(int count) {
    const Rings all = rings();
    const std::int64_t size = all.spectrum_size();
#pragma omp parallel for collapse(2) num_threads(threads())
    for (int image = 0; image < count; ++image) {
      for (int reference = 0; reference < references(); ++reference) {
        const std::vector<Products> sums =
            sum_ring_by_ring(&particles_[image * size], &references_[reference * size], all);
        Phasor* spectrum = &correlations_[image][reference * all.samples];
        for (int frequency = 0; frequency < all.frequencies(); ++frequency) {
          sums[frequency].store(spectrum, frequency, all.samples, bias());
        }
      }
    }
  }

  void transform_back(int count) {
#pragma omp parallel for num_threads(threads())
    for (int image = 0; image < count; ++image) {
      inverse_.transform(as_complex(correlations_[image]), FftDirection::inverse);
    }
  }

  void search_scores(Tile tile) {
    const int samples = rings().samples;
#pragma omp parallel for num_threads(threads())
    for (int image = 0; image < tile.count; ++image) {
      const std::span<const Phasor> all = correlations_[image];
      const std::span<const float> scores(&all.front().re, 2 * all.size());
      const auto index = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
      const int reference = index / 2 / samples;
      peak(tile.first + image) = peak_at(&all[reference * samples], index, samples);
    }
  }

  cpu::Vector<Phasor> references_;  // [reference][ring][frequency]
  cpu::Vector<Phasor> particles_;   // [polar image][ring][frequency]
  FftRows correlations_;            // [polar image][reference][turn]
  cpu::Fft inverse_;
};

}  // namespace

Variants<Aligner> Aligner::cpu_variants() {
  const VariantInfo plain{
      "plain", "The paper's loops and stages, with FFTW", {threads_knob()}, kTolerance};
  return {make_variant<Plain>(plain), cpu_tuned()};
}

}  // namespace triptych::align
