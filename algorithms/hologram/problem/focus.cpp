#include "algorithms/hologram/problem/focus.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "backends/cpu/fft.hpp"

namespace triptych::hologram {
namespace {

// Separate real and imaginary parts, so that sums of products vectorize.
struct Planar {
  explicit Planar(std::int64_t count) : re(count), im(count) {}

  void set(std::int64_t index, double amplitude, double radians) {
    re[index] = amplitude * std::cos(radians);
    im[index] = amplitude * std::sin(radians);
  }

  std::vector<double> re;
  std::vector<double> im;
};

Planar wavefront_of(const Optics& optics, std::span<const float> phases) {
  Planar wavefront(std::ssize(phases));
#pragma omp parallel for
  for (std::int64_t pixel = 0; pixel < std::ssize(phases); ++pixel) {
    wavefront.set(pixel, optics.beam_at(pixel),
                  static_cast<double>(phases[pixel]) - optics.correction_at(pixel));
  }
  return wavefront;
}

// exp(−iΔ) along one axis.
Planar axis_wave(const Optics& optics, double place, double z, std::int64_t count) {
  Planar wave(count);
  for (std::int64_t index = 0; index < count; ++index) {
    wave.set(index, 1, -2 * std::numbers::pi * optics.turns(place, z, index, count));
  }
  return wave;
}

std::complex<double> dot(const Planar& wave, const Planar& wavefront, std::int64_t first) {
  double re = 0;
  double im = 0;
#pragma omp simd reduction(+ : re, im)
  for (std::size_t i = 0; i < wave.re.size(); ++i) {
    re += wave.re[i] * wavefront.re[first + i] - wave.im[i] * wavefront.im[first + i];
    im += wave.re[i] * wavefront.im[first + i] + wave.im[i] * wavefront.re[first + i];
  }
  return {re, im};
}

// A few traps at a time share each row while it is in cache.
void add_fields(const Optics& optics, const Planar& wavefront, std::span<const Trap> traps,
                std::span<std::complex<double>> fields) {
  std::vector<Planar> across;
  std::vector<Planar> down;
  for (const Trap& trap : traps) {
    across.push_back(axis_wave(optics, trap.x, trap.z, optics.slm.x));
    down.push_back(axis_wave(optics, trap.y, trap.z, optics.slm.y));
  }
  for (std::int64_t row = 0; row < optics.slm.y; ++row) {
    for (std::size_t m = 0; m < traps.size(); ++m) {
      const std::complex<double> factor(down[m].re[row], down[m].im[row]);
      fields[m] += factor * dot(across[m], wavefront, row * optics.slm.x);
    }
  }
}

// Each row's spectrum, as [frequency][row].
std::vector<Complex> transform_rows(const Optics& optics, const Planar& wavefront,
                                    const cpu::Fft& fft, std::int64_t length) {
  const Extent& slm = optics.slm;
  std::vector<Complex> spectra(length * slm.y);
  for (std::int64_t row = 0; row < slm.y; ++row) {
    std::vector<Complex> line(length);
    for (std::int64_t x = 0; x < slm.x; ++x) {
      line[x] = std::complex(wavefront.re[row * slm.x + x], wavefront.im[row * slm.x + x]);
    }
    fft.transform(line, FftDirection::forward);
    for (std::int64_t x = 0; x < length; ++x) spectra[x * slm.y + row] = line[x];
  }
  return spectra;
}

}  // namespace

std::vector<double> intensities(const Optics& optics, const Traps& traps,
                                std::span<const float> phases) {
  constexpr std::size_t kTrapsPerBatch = 8;
  const Planar wavefront = wavefront_of(optics, phases);
  std::vector<std::complex<double>> fields(traps.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t first = 0; first < traps.size(); first += kTrapsPerBatch) {
    const std::size_t count = std::min(kTrapsPerBatch, traps.size() - first);
    add_fields(optics, wavefront, std::span(traps).subspan(first, count),
               std::span(fields).subspan(first, count));
  }

  double whole = 0;
  for (std::int64_t pixel = 0; pixel < optics.slm.count(); ++pixel) whole += optics.beam_at(pixel);
  std::vector<double> shares;
  for (const std::complex<double> field : fields) shares.push_back(std::norm(field / whole));
  return shares;
}

Merit merit_of(const Optics& optics, const Traps& traps, std::span<const float> phases) {
  std::vector<double> levels = intensities(optics, traps, phases);
  const double efficiency = std::reduce(levels.begin(), levels.end());
  for (std::size_t m = 0; m < traps.size(); ++m) levels[m] /= traps[m].power;
  const auto [least, most] = std::ranges::minmax(levels);
  return {efficiency, 1 - (most - least) / (most + least)};
}

// The transform is padded to twice the modulator, so that no spot falls between its samples.
Array focal_plane(const Optics& optics, std::span<const float> phases) {
  constexpr std::int64_t kSide = kFocalPlaneSide;
  const Extent& slm = optics.slm;
  const std::int64_t per_pixel = ceil_div(2 * std::max(slm.x, slm.y), kSide) | 1;
  const std::int64_t length = per_pixel * kSide;
  const auto pixel_of = [&](std::int64_t frequency) {
    return (frequency + length / 2 + per_pixel / 2) % length / per_pixel;
  };

  const cpu::Fft fft({.length = length});
  const std::vector<Complex> spectra =
      transform_rows(optics, wavefront_of(optics, phases), fft, length);
  const double spacing = optics.field() / kSide;
  Array picture({.shape = {kSide, kSide}, .spacing = {spacing, spacing}});
  const std::span<float> powers = picture.values();
  std::ranges::fill(powers, 0);
  for (std::int64_t x = 0; x < length; ++x) {
    std::vector<Complex> line(length);
    std::ranges::copy(std::span(spectra).subspan(x * slm.y, slm.y), line.begin());
    fft.transform(line, FftDirection::forward);
    for (std::int64_t y = 0; y < length; ++y) {
      powers[pixel_of(y) * kSide + pixel_of(x)] += std::norm(line[y]);
    }
  }
  const double total = std::reduce(powers.begin(), powers.end(), 0.0);
  for (float& power : powers) power = static_cast<float>(power / total);
  return picture;
}

}  // namespace triptych::hologram
