#include "algorithms/grappa/problem/fourier.hpp"

#include <vector>

#include "algorithms/grappa/kernels.hpp"

namespace triptych::grappa {
namespace {

// Works in bands, so that each cache line is used whole.
template <class Read>
void transpose(std::int64_t width, std::int64_t height, const Read& read, Complex* target) {
  constexpr std::int64_t kBand = 8;
  for (std::int64_t top = 0; top < height; top += kBand) {
    for (std::int64_t x = 0; x < width; ++x) {
      for (std::int64_t y = top; y < std::min(top + kBand, height); ++y)
        target[x * height + y] = read(y * width + x);
    }
  }
}

}  // namespace

CoilTransform::CoilTransform(const Extent& size)
    : size_(size), along_x_({size.x, size.y}), along_y_({size.y, size.x}) {}

void CoilTransform::run(const Phasor* source, Phasor* target, FftDirection direction,
                        int threads) const {
  const std::int64_t pixels = size_.x * size_.y;
#pragma omp parallel num_threads(threads)
  {
    std::vector<Complex> columns(pixels);
    std::vector<Complex> rows(pixels);
#pragma omp for
    for (std::int64_t coil = 0; coil < size_.z; ++coil) {
      const Phasor* given = source + coil * pixels;
      transpose(
          size_.x, size_.y, [&](std::int64_t i) { return Complex(given[i].re, given[i].im); },
          columns.data());
      along_y_.transform(columns, direction);
      transpose(size_.y, size_.x, [&](std::int64_t i) { return columns[i]; }, rows.data());
      along_x_.transform(rows, direction);
      for (std::int64_t i = 0; i < pixels; ++i)
        target[coil * pixels + i] = {rows[i].real(), rows[i].imag()};
    }
  }
}

void CoilTransform::make_image(const Phasor* kspace, Phasor* scratch, std::span<float> image,
                               int threads) const {
  run(kspace, scratch, FftDirection::inverse, threads);
  const Vec3<int> sides = Vec3<std::int64_t>{size_.x, size_.y, size_.z}.as<int>();
#pragma omp parallel for num_threads(threads)
  for (int y = 0; y < sides.y; ++y) {
    for (int x = 0; x < sides.x; ++x) image[y * sides.x + x] = combine(scratch, sides, x, y);
  }
}

}  // namespace triptych::grappa
