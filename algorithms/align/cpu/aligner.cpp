#include "algorithms/align/cpu/aligner.hpp"

namespace triptych::align {
namespace {

// Σ radius · function(value), in float64.
template <class Function>
double weighted_sum(std::span<const Phasor> polar, Rings rings, const Function& function) {
  double sum = 0;
  for (int pair = 0; pair < rings.pairs(); ++pair) {
    const Phasor* values = &polar[pair * rings.samples];
    double inner = 0;
    double outer = 0;
#pragma omp simd reduction(+ : inner, outer)
    for (int sample = 0; sample < rings.samples; ++sample) {
      inner += function(values[sample].re);
      outer += function(values[sample].im);
    }
    sum += rings.radii(pair).re * inner + rings.radii(pair).im * outer;
  }
  return sum;
}

void normalise_image(std::span<Phasor> polar, Rings rings) {
  const double mean = weighted_sum(polar, rings, std::identity()) / rings.total_weight();
  const double squares =
      weighted_sum(polar, rings, [mean](double value) { return (value - mean) * (value - mean); });
  const double scale = squares > 0 ? 1 / std::sqrt(squares * rings.samples) : 0;
  for (int pair = 0; pair < rings.pairs(); ++pair) {
    const double inner = scale * std::sqrt(rings.radii(pair).re);
    const double outer = scale * std::sqrt(rings.radii(pair).im);
    for (Phasor& value : polar.subspan(pair * rings.samples, rings.samples)) {
      value = {static_cast<float>(inner * (value.re - mean)),
               static_cast<float>(outer * (value.im - mean))};
    }
  }
}

// Finding the taps has a loop of its own, since that part vectorises and the fetching does not.
void resample_ring(const Resampler resampler, const Resampler::Centre centre, float radius,
                   std::span<const Phasor> directions, Phasor* pair, float Phasor::* ring) {
  constexpr int kBatch = 64;
  const float base = resampler.base_of(centre);
  std::array<int, kBatch> firsts;
  std::array<float, kBatch> acrosses;
  std::array<float, kBatch> downs;
  for (std::size_t done = 0; done < directions.size(); done += kBatch) {
    const std::size_t count = std::min<std::size_t>(kBatch, directions.size() - done);
    for (std::size_t i = 0; i < count; ++i) {
      const Resampler::Tap tap = resampler.locate(centre, radius * directions[done + i]);
      firsts[i] = tap.first;
      acrosses[i] = tap.across;
      downs[i] = tap.down;
    }
    for (std::size_t i = 0; i < count; ++i) {
      pair[done + i].*ring =
          resampler.bilinear(centre.image, {firsts[i], acrosses[i], downs[i]}, base);
    }
  }
}

}  // namespace

CpuAligner::CpuAligner(cpu::Device& device, const Options& options, const Settings& knobs,
                       const MemoryNeeds& needs)
    : Aligner(device, options, fit_tile(options, device, needs)),
      threads_(static_cast<int>(knobs.integer("threads"))),
      directions_(directions()),
      polar_(device, tile_size(), rings().polar_size(), "the polar images"),
      fft_({rings().samples, rings().pairs()}),
      peaks_(device, images_at_once() * search().shift_count(), "the peaks") {}

void CpuAligner::resample(const Resampler& resampler, Tile tile) {
#pragma omp parallel for num_threads(threads_)
  for (int image = 0; image < tile.count; ++image) {
    Resampler::Centre centre = resampler.centre(images_.data(), tile.first + image);
    // Rings cross the rows, so an image that is read only once would miss the cache line by line.
    std::vector<float> cached;
    if (resampler.shifts == 1) {
      cached.assign(centre.image, centre.image + resampler.columns * resampler.rows);
      centre.image = cached.data();
    }
    for (int pair = 0; pair < rings().pairs(); ++pair) {
      Phasor* values = &polar_[image][pair * rings().samples];
      resample_ring(resampler, centre, rings().radii(pair).re, directions_, values, &Phasor::re);
      resample_ring(resampler, centre, rings().radii(pair).im, directions_, values, &Phasor::im);
    }
  }
}

void CpuAligner::normalise(int count) {
#pragma omp parallel for num_threads(threads_)
  for (int image = 0; image < count; ++image) normalise_image(polar_[image], rings());
}

void CpuAligner::transform(int count) {
#pragma omp parallel for num_threads(threads_)
  for (int image = 0; image < count; ++image) {
    fft_.transform(as_complex(polar_[image]), FftDirection::forward);
  }
}

void CpuAligner::download(std::span<Peak> peaks) {
  std::ranges::copy(peaks_.values().first(peaks.size()), peaks.begin());
}

}  // namespace triptych::align
