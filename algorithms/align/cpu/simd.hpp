// The tuned variant's inner loops, in the widest vectors that the processor has.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "backends/support/phasor.hpp"

namespace triptych::align {

inline constexpr int kStripReferences = 16;
// With four sums each, three images take twelve of AVX2's sixteen registers.
inline constexpr int kBandImages = 3;

using Lanes = std::array<float, kStripReferences>;

// One ring and frequency of kStripReferences references.
struct alignas(64) Strip {
  Lanes re;
  Lanes im;
};

// The Products of a strip's references with one polar image.
struct alignas(64) ProductStrip {
  Lanes re_re;
  Lanes re_im;
  Lanes im_re;
  Lanes im_im;
};

// kBandImages polar images at one frequency. The pitches are the strides from one image to the
// next.
struct Band {
  const Phasor* rings;
  std::int64_t ring_pitch;
  ProductStrip* products;
  std::int64_t product_pitch;
};

// `strips` has one strip for each ring.
void multiply(const Band& band, std::span<const Strip> strips);

// The maximum of all real and imaginary parts.
float highest(std::span<const Phasor> values);

}  // namespace triptych::align
