#include "algorithms/align/problem/ctf.hpp"

#include <numeric>

#include "algorithms/align/problem/relion.hpp"
#include "algorithms/align/problem/resize.hpp"
#include "algorithms/align/problem/task.hpp"
#include "backends/cpu/fft.hpp"

namespace triptych::align {
namespace {

// Relativistic, in ångströms.
double electron_wavelength(double volts) {
  return 12.2643 / std::sqrt(volts * (1 + 0.978466e-6 * volts));
}

// The CTF is the sine of a phase, which depends on the frequency in cycles per ångström.
class CtfPhase {
 public:
  explicit CtfPhase(const Ctf& ctf)
      : ctf_(ctf),
        wavelength_(electron_wavelength(1e3 * ctf.kilovolts)),
        axis_(Point{1, 0}.turned(ctf.defocus_angle)),
        at_origin_(std::asin(ctf.amplitude_contrast) + ctf.phase_shift * kRadiansPerDegree) {}

  [[nodiscard]] double at(Point frequency) const {
    constexpr double kAngstromsPerMillimetre = 1e7;
    const double u = frequency.x * axis_.x + frequency.y * axis_.y;
    const double v = frequency.y * axis_.x - frequency.x * axis_.y;
    const double squared = wavelength_ * (u * u + v * v);
    const double defocus = ctf_.defocus_u * u * u + ctf_.defocus_v * v * v;
    const double aberration = kAngstromsPerMillimetre * ctf_.aberration * squared * squared / 2;
    return at_origin_ + std::numbers::pi * wavelength_ * (defocus - aberration);
  }

 private:
  Ctf ctf_;
  double wavelength_;
  Point axis_;
  double at_origin_;
};

std::vector<Complex> transposed(const std::vector<Complex>& values, std::int64_t columns) {
  const std::int64_t rows = std::ssize(values) / columns;
  std::vector<Complex> result(values.size());
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      result[column * rows + row] = values[row * columns + column];
    }
  }
  return result;
}

class PhaseFlipper {
 public:
  PhaseFlipper(const Extent& size, double pixel)
      : size_(size), pixel_(pixel), rows_({size_.x, size_.y}), columns_({size_.y, size_.x}) {}

  // The mean stays out of the transforms, so that a blank image stays blank.
  void flip(std::span<float> image, const Ctf& ctf) const {
    const auto pixels = static_cast<float>(image.size());
    const auto mean = static_cast<float>(std::accumulate(image.begin(), image.end(), 0.0) / pixels);
    std::vector<Complex> values;
    for (const float value : image) values.emplace_back(value - mean);
    rows_.transform(values, FftDirection::forward);
    values = transposed(values, size_.x);
    columns_.transform(values, FftDirection::forward);
    flip_spectrum(values, CtfPhase(ctf));
    columns_.transform(values, FftDirection::inverse);
    values = transposed(values, size_.y);
    rows_.transform(values, FftDirection::inverse);
    for (std::size_t i = 0; i < image.size(); ++i) image[i] = mean + values[i].real() / pixels;
  }

 private:
  [[nodiscard]] double frequency(std::int64_t index, std::int64_t side) const {
    const std::int64_t cycles = 2 * index > side ? index - side : index;
    return static_cast<double>(cycles) / (static_cast<double>(side) * pixel_);
  }

  // The spectrum is stored as [x][y].
  void flip_spectrum(std::span<Complex> spectrum, const CtfPhase& phase) const {
    for (std::int64_t x = 0; x < size_.x; ++x) {
      for (std::int64_t y = 0; y < size_.y; ++y) {
        const double transfer = std::sin(phase.at({frequency(x, size_.x), frequency(y, size_.y)}));
        if (transfer < 0) spectrum[x * size_.y + y] *= -1;
      }
    }
  }

  Extent size_;
  double pixel_;
  cpu::Fft rows_;
  cpu::Fft columns_;
};

}  // namespace

std::vector<float> phase_flipped(std::span<const float> particles, std::int64_t first,
                                 const Inputs& inputs) {
  const Layout& stack = inputs.layout(kParticles);
  const PhaseFlipper flipper(image_size(stack), stack.pixel_size());
  const NumberTable& ctfs = *inputs.tables.at(kParticles);
  const std::int64_t pixels = image_size(stack).count();
  const std::int64_t count = std::ssize(particles) / pixels;
  std::vector<float> flipped(particles.begin(), particles.end());
#pragma omp parallel for if (count > 1)
  for (std::int64_t i = 0; i < count; ++i) {
    flipper.flip(std::span(flipped).subspan(i * pixels, pixels), ctf_in(ctfs, first + i));
  }
  return flipped;
}

// With pixels of 1 Å, the phase π λ defocus frequency² reaches π at the first zero.
void flip_phases(std::span<float> images, const Extent& size, double first_zero) {
  const double period = static_cast<double>(std::min(size.x, size.y)) / first_zero;
  Ctf ctf;
  ctf.defocus_u = period * period / electron_wavelength(1e3 * ctf.kilovolts);
  ctf.defocus_v = ctf.defocus_u;
  const PhaseFlipper flipper(size, 1);
  for (; !images.empty(); images = images.subspan(size.count()))
    flipper.flip(images.first(size.count()), ctf);
}

}  // namespace triptych::align
