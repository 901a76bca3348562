#include "algorithms/align/cpu/simd.hpp"

#include <algorithm>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/align/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::align::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kStripReferences> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE void add_products(float factor, Floats re, Floats im, Floats& with_re, Floats& with_im) {
  const Floats factors = hn::Set(kFloats, factor);
  with_re = hn::MulAdd(factors, re, with_re);
  with_im = hn::MulAdd(factors, im, with_im);
}

HWY_INLINE void store(Floats re_re, Floats re_im, Floats im_re, Floats im_im,
                      ProductStrip& products, std::size_t lane) {
  hn::Store(re_re, kFloats, &products.re_re[lane]);
  hn::Store(re_im, kFloats, &products.re_im[lane]);
  hn::Store(im_re, kFloats, &products.im_re[lane]);
  hn::Store(im_im, kFloats, &products.im_im[lane]);
}

// Scalable vectors cannot be array elements, so each sum is a variable of its own.
void multiply_band(const Band& band, std::span<const Strip> strips) {
  static_assert(kBandImages == 3);
  const Phasor* a = band.rings;
  const Phasor* b = a + band.ring_pitch;
  const Phasor* c = b + band.ring_pitch;
  for (std::size_t lane = 0; lane < kStripReferences; lane += hn::Lanes(kFloats)) {
    // NOLINTBEGIN(readability-isolate-declaration)
    Floats a0 = hn::Zero(kFloats), a1 = a0, a2 = a0, a3 = a0;
    Floats b0 = a0, b1 = a0, b2 = a0, b3 = a0;
    Floats c0 = a0, c1 = a0, c2 = a0, c3 = a0;
    // NOLINTEND(readability-isolate-declaration)
    for (std::size_t ring = 0; ring < strips.size(); ++ring) {
      const Floats re = hn::Load(kFloats, &strips[ring].re[lane]);
      const Floats im = hn::Load(kFloats, &strips[ring].im[lane]);
      add_products(a[ring].re, re, im, a0, a1);
      add_products(a[ring].im, re, im, a2, a3);
      add_products(b[ring].re, re, im, b0, b1);
      add_products(b[ring].im, re, im, b2, b3);
      add_products(c[ring].re, re, im, c0, c1);
      add_products(c[ring].im, re, im, c2, c3);
    }
    store(a0, a1, a2, a3, band.products[0], lane);
    store(b0, b1, b2, b3, band.products[band.product_pitch], lane);
    store(c0, c1, c2, c3, band.products[2 * band.product_pitch], lane);
  }
}

float highest_part(std::span<const Phasor> values) {
  const std::span<const float> parts(&values.front().re, 2 * values.size());
  Floats most = hn::Set(kFloats, parts.front());
  std::size_t next = 0;
  for (; next + hn::Lanes(kFloats) <= parts.size(); next += hn::Lanes(kFloats)) {
    most = hn::Max(most, hn::LoadU(kFloats, &parts[next]));
  }
  float result = hn::GetLane(hn::MaxOfLanes(kFloats, most));
  for (const float part : parts.subspan(next)) result = std::max(result, part);
  return result;
}

}  // namespace
}  // namespace triptych::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::align {

HWY_EXPORT(multiply_band);
HWY_EXPORT(highest_part);

void multiply(const Band& band, std::span<const Strip> strips) {
  HWY_DYNAMIC_DISPATCH(multiply_band)(band, strips);
}

float highest(std::span<const Phasor> values) {
  return HWY_DYNAMIC_DISPATCH(highest_part)(values);
}

}  // namespace triptych::align
#endif
