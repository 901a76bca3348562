#include "algorithms/hologram/cpu/simd.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/hologram/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::hologram::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kTileColumns> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Floats all(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE void add_product(Phasor factor, Floats re, Floats im, Floats& sum_re, Floats& sum_im) {
  sum_re = hn::NegMulAdd(all(factor.im), im, hn::MulAdd(all(factor.re), re, sum_re));
  sum_im = hn::MulAdd(all(factor.im), re, hn::MulAdd(all(factor.re), im, sum_im));
}

HWY_INLINE void store(Floats re, Floats im, Strip& strip, std::size_t column) {
  hn::Store(re, kFloats, &strip.re[column]);
  hn::Store(im, kFloats, &strip.im[column]);
}

// Scalable vectors cannot be array elements, so each sum is a variable of its own.
void multiply_tile(const Phasor* rows, const Strip* strips, std::int64_t depth, Tile& product) {
  static_assert(kTileRows == 4);
  for (std::size_t column = 0; column < kTileColumns; column += hn::Lanes(kFloats)) {
    // NOLINTNEXTLINE(readability-isolate-declaration)
    Floats re0 = all(0), im0 = re0, re1 = re0, im1 = re0, re2 = re0, im2 = re0, re3 = re0,
           im3 = re0;
    for (std::int64_t k = 0; k < depth; ++k) {
      const Floats re = hn::Load(kFloats, &strips[k].re[column]);
      const Floats im = hn::Load(kFloats, &strips[k].im[column]);
      add_product(rows[k], re, im, re0, im0);
      add_product(rows[depth + k], re, im, re1, im1);
      add_product(rows[2 * depth + k], re, im, re2, im2);
      add_product(rows[3 * depth + k], re, im, re3, im3);
    }
    store(re0, im0, product[0], column);
    store(re1, im1, product[1], column);
    store(re2, im2, product[2], column);
    store(re3, im3, product[3], column);
  }
}

void tile_to_directions(Tile& tile) {
  for (Strip& strip : tile) {
    for (std::size_t column = 0; column < kTileColumns; column += hn::Lanes(kFloats)) {
      const Floats re = hn::Load(kFloats, &strip.re[column]);
      const Floats im = hn::Load(kFloats, &strip.im[column]);
      const Floats length = hn::Sqrt(hn::MulAdd(re, re, hn::Mul(im, im)));
      const Floats scale = hn::Div(all(1), length);
      const auto dark = hn::Eq(length, all(0));
      store(hn::IfThenElse(dark, all(1), hn::Mul(scale, re)),
            hn::IfThenZeroElse(dark, hn::Mul(scale, im)), strip, column);
    }
  }
}

// The angle in the first octant, mirrored into the correct octant.
HWY_INLINE Floats turns_of(Floats re, Floats im) {
  const Floats longer = hn::Max(hn::Max(hn::Abs(re), hn::Abs(im)), all(1e-30F));
  const Floats slope = hn::Div(hn::Min(hn::Abs(re), hn::Abs(im)), longer);
  Floats turns = hn::Mul(hn::Atan(kFloats, slope), all(1 / kTurn));
  turns = hn::IfThenElse(hn::Gt(hn::Abs(im), hn::Abs(re)), hn::Sub(all(0.25F), turns), turns);
  turns = hn::IfThenElse(hn::Lt(re, all(0)), hn::Sub(all(0.5F), turns), turns);
  return hn::CopySign(turns, im);
}

void tile_to_turns(Tile& tile) {
  for (Strip& strip : tile) {
    for (std::size_t column = 0; column < kTileColumns; column += hn::Lanes(kFloats)) {
      const Floats re = hn::Load(kFloats, &strip.re[column]);
      const Floats im = hn::Load(kFloats, &strip.im[column]);
      hn::Store(turns_of(re, im), kFloats, &strip.re[column]);
    }
  }
}

}  // namespace
}  // namespace triptych::hologram::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::hologram {

HWY_EXPORT(multiply_tile);
HWY_EXPORT(tile_to_directions);
HWY_EXPORT(tile_to_turns);

void multiply(const Phasor* rows, const Strip* strips, std::int64_t depth, Tile& product) {
  HWY_DYNAMIC_DISPATCH(multiply_tile)(rows, strips, depth, product);
}

void to_directions(Tile& tile) {
  HWY_DYNAMIC_DISPATCH(tile_to_directions)(tile);
}

void to_turns(Tile& tile) {
  HWY_DYNAMIC_DISPATCH(tile_to_turns)(tile);
}

}  // namespace triptych::hologram
#endif
