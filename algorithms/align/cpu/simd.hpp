// The tuned variant's inner loops, in the widest vectors that the processor has.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "backends/support/phasor.hpp"

namespace triptych::align {

inline constexpr int kStripReferences = 16;
// With four sums each, these take twelve of AVX2's sixteen registers.
inline constexpr int kBandImages = 3;

using Lanes = std::array<float, kStripReferences>;

// One ring and frequency of so many references.
struct alignas(64) Strip {
  Lanes re;
  Lanes im;
};

// Their Products with one polar image.
struct alignas(64) ProductStrip {
  Lanes re_re;
  Lanes re_im;
  Lanes im_re;
  Lanes im_im;
};

// At one frequency. From one of the band's polar images to the next, both arrays have a pitch.
struct Band {
  const Phasor* rings;
  std::int64_t ring_pitch;
  ProductStrip* products;
  std::int64_t product_pitch;
};

// `strips` has one for each ring.
void multiply(const Band& band, std::span<const Strip> strips);

// Of all real and imaginary parts.
float highest(std::span<const Phasor> values);

}  // namespace triptych::align
