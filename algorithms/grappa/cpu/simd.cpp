#include "algorithms/grappa/cpu/simd.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/grappa/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::grappa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
constexpr hn::CappedTag<Real, kStrip> kLanes;

template <class Real, class Vector>
HWY_INLINE void add_term(const Planes<Real>& factor, Vector term_re, Vector term_im, Vector& re,
                         Vector& im) {
  const Vector factor_re = hn::Set(kLanes<Real>, *factor.re);
  const Vector factor_im = hn::Set(kLanes<Real>, *factor.im);
  re = hn::NegMulAdd(factor_im, term_im, hn::MulAdd(factor_re, term_re, re));
  im = hn::MulAdd(factor_im, term_re, hn::MulAdd(factor_re, term_im, im));
}

template <class Real, class Vector>
HWY_INLINE void add_to(const Planes<Real>& sum, Vector re, Vector im) {
  hn::StoreU(hn::Add(hn::LoadU(kLanes<Real>, sum.re), re), kLanes<Real>, sum.re);
  hn::StoreU(hn::Add(hn::LoadU(kLanes<Real>, sum.im), im), kLanes<Real>, sum.im);
}

// Vectors of a length that is chosen at run time cannot stand in an array, so each sum has a name.
// NOLINTBEGIN(readability-isolate-declaration)
template <class Real>
void multiply(const Product<Real>& product) {
  for (int x = 0; x < product.width; x += static_cast<int>(hn::Lanes(kLanes<Real>))) {
    auto re0 = hn::Zero(kLanes<Real>), re1 = re0, re2 = re0, re3 = re0;
    auto im0 = re0, im1 = re0, im2 = re0, im3 = re0;
    Planes<Real> factors = product.factors;
    for (const int start : product.starts) {
      const auto term_re = hn::LoadU(kLanes<Real>, product.terms.re + start + x);
      const auto term_im = hn::LoadU(kLanes<Real>, product.terms.im + start + x);
      add_term(factors.from(0, 0), term_re, term_im, re0, im0);
      add_term(factors.from(0, 1), term_re, term_im, re1, im1);
      add_term(factors.from(0, 2), term_re, term_im, re2, im2);
      add_term(factors.from(0, 3), term_re, term_im, re3, im3);
      factors = factors.from(1, 0);
    }
    add_to(product.sums.from(0, x), re0, im0);
    add_to(product.sums.from(1, x), re1, im1);
    add_to(product.sums.from(2, x), re2, im2);
    add_to(product.sums.from(3, x), re3, im3);
  }
}
// NOLINTEND(readability-isolate-declaration)

void multiply_floats(const Product<float>& product) {
  multiply(product);
}

void multiply_doubles(const Product<double>& product) {
  multiply(product);
}

}  // namespace
}  // namespace triptych::grappa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::grappa {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_doubles);

void add_product(const Product<float>& product) {
  HWY_DYNAMIC_DISPATCH(multiply_floats)(product);
}

void add_product(const Product<double>& product) {
  HWY_DYNAMIC_DISPATCH(multiply_doubles)(product);
}

}  // namespace triptych::grappa
#endif
