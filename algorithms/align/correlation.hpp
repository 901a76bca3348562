// From the spectra of a particle and a reference to their peak, for the cpu and cuda kernels. The
// shaders repeat this in GLSL.
//
// A correlation has one complex value for each turn of the rings. Its real part is the straight
// score and its imaginary part the mirrored one, so that one inverse FFT gives both.
#pragma once

#include "algorithms/align/rings.hpp"

namespace triptych::align {

// At one frequency, the sums over rings of a part of the particle times a part of the reference.
struct Products {
  float re_re;
  float re_im;
  float im_re;
  float im_im;

  TRIPTYCH_HOST_DEVICE void add(Phasor particle, Phasor reference) {
    re_re += particle.re * reference.re;
    re_im += particle.re * reference.im;
    im_re += particle.im * reference.re;
    im_im += particle.im * reference.im;
  }

  // conj(reference) · particle + i · conj(reference) · conj(particle)
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Phasor combined() const {
    const Phasor straight{re_re + im_im, im_re - re_im};
    const Phasor mirrored{re_re - im_im, -im_re - re_im};
    return {straight.re - mirrored.im, straight.im + mirrored.re};
  }

  // The products at the negative frequency.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Products opposite() const {
    return {re_re, -re_im, -im_re, im_im};
  }

  // Stores both signs of the frequency in a correlation's spectrum. `bias` will be added to all its
  // scores.
  TRIPTYCH_HOST_DEVICE void store(Phasor* spectrum, int frequency, int samples, Phasor bias) const {
    if (frequency > 0) spectrum[samples - frequency] = opposite().combined();
    spectrum[frequency] = frequency == 0 ? combined() + bias : combined();
  }
};

// The paper's inner loop, on spectra that are stored as [ring][frequency].
inline TRIPTYCH_HOST_DEVICE Products sum_over_rings(const Phasor* particle, const Phasor* reference,
                                                    int frequency, Rings rings) {
  Products sums{0, 0, 0, 0};
  for (int ring = 0; ring < rings.count; ++ring) {
    const int index = ring * rings.frequencies() + frequency;
    sums.add(particle[index], reference[index]);
  }
  return sums;
}

// The best score of one polar image, and the scores one turn to either side.
struct alignas(16) Peak {
  float score;
  float before;
  float after;
  int index;  // among its scores, [reference][turn][mirror]
};

inline constexpr float kNoScore = -8;  // below any score, even with the handicap

// `correlation` belongs to the reference that `index` points into. Its turns are `stride` apart.
inline TRIPTYCH_HOST_DEVICE Peak peak_at(const Phasor* correlation, int index, int samples,
                                         int stride = 1) {
  const auto score = [&](int turn) {
    const Phasor both = correlation[turn % samples * stride];
    return index % 2 == 0 ? both.re : both.im;
  };
  const int turn = index / 2 % samples;
  return {score(turn), score(turn + samples - 1), score(turn + 1), index};
}

}  // namespace triptych::align
