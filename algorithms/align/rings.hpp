// The float32 arithmetic of rings, for the cpu and cuda kernels. The shaders repeat this in GLSL.
//
// A polar image is one image about one centre, as [pair][sample]. Each value holds two rings, as
// its real and imaginary part, so that one complex FFT serves both. If the number of rings is odd,
// the last is paired with a ring of radius 0, which has no weight.
#pragma once

#include <cstddef>

#include "backends/support/phasor.hpp"

namespace triptych::align {

struct Rings {
  int count;
  int samples;

  [[nodiscard]] TRIPTYCH_HOST_DEVICE int pairs() const { return (count + 1) / 2; }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE int frequencies() const { return samples / 2 + 1; }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE int polar_size() const { return pairs() * samples; }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE int spectrum_size() const {
    return 2 * pairs() * frequencies();
  }

  // The radii of a pair of rings, which are also their weights.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Phasor radii(int pair) const {
    const int inner = 2 * pair + 1;
    return {static_cast<float>(inner), static_cast<float>(inner < count ? inner + 1 : 0)};
  }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE float total_weight() const {
    return 0.5F * static_cast<float>(count * (count + 1)) * static_cast<float>(samples);
  }
};

// Polar images are numbered by their image, and within it by their shift.
struct Resampler {
  Rings rings;
  int columns;
  int rows;
  int shifts;
  float step;

  struct Centre {
    const float* image;
    float x;
    float y;
  };

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Centre centre(const float* images, int polar) const {
    const std::size_t image = polar / (shifts * shifts);
    return {images + image * columns * rows, coordinate(columns, polar % shifts),
            coordinate(rows, polar / shifts % shifts)};
  }

  // The value of a pixel near the centre is subtracted, so that a flat image gives exactly 0.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Phasor sample(Centre centre, int pair,
                                                   Phasor direction) const {
    const float base = base_of(centre);
    const Phasor radii = rings.radii(pair);
    return {bilinear(centre.image, locate(centre, radii.re * direction), base),
            bilinear(centre.image, locate(centre, radii.im * direction), base)};
  }

  [[nodiscard]] TRIPTYCH_HOST_DEVICE float base_of(Centre centre) const {
    return centre.image[cell(centre.y, rows) * columns + cell(centre.x, columns) + 1];
  }

  [[nodiscard]] TRIPTYCH_HOST_DEVICE float coordinate(int side, int place) const {
    const int pixel = side / 2;
    const int steps = place - shifts / 2;
    return static_cast<float>(pixel) + step * static_cast<float>(steps);
  }

  // The first of the two pixels that a coordinate lies between.
  static TRIPTYCH_HOST_DEVICE int cell(float coordinate, int side) {
    const int pixel = static_cast<int>(coordinate);
    return pixel < side - 1 ? pixel : side - 2;
  }

  // A place between four pixels.
  struct Tap {
    int first;  // the upper left one
    float across;
    float down;
  };

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Tap locate(Centre centre, Phasor away) const {
    const int column = cell(centre.x + away.re, columns);
    const int row = cell(centre.y + away.im, rows);
    return {row * columns + column, (centre.x - static_cast<float>(column)) + away.re,
            (centre.y - static_cast<float>(row)) + away.im};
  }

  [[nodiscard]] TRIPTYCH_HOST_DEVICE float bilinear(const float* image, Tap tap, float base) const {
    const float* upper = image + tap.first;
    const float* lower = upper + columns;
    const float top = (upper[0] - base) + tap.across * (upper[1] - upper[0]);
    const float bottom = (lower[0] - base) + tap.across * (lower[1] - lower[0]);
    return top + tap.down * (bottom - top);
  }
};

// Two rings' spectra at one frequency.
struct RingPair {
  Phasor inner;
  Phasor outer;
};

// From the FFT of a pair: a real ring's spectrum is the conjugate of its own mirror image.
inline TRIPTYCH_HOST_DEVICE RingPair separate(const Phasor* transformed, int frequency,
                                              int samples) {
  const Phasor up = transformed[frequency];
  const Phasor down = transformed[frequency == 0 ? 0 : samples - frequency];
  return {0.5F * Phasor{up.re + down.re, up.im - down.im},
          0.5F * Phasor{up.im + down.im, down.re - up.re}};
}

}  // namespace triptych::align
