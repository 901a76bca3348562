#include "backends/cpu/dot_product.hpp"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/dot_product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/dot/dot-inl.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

double sum_products(std::span<const double> one, std::span<const double> other) {
  constexpr int kAnyLength = 0;
  return hn::Dot::Compute<kAnyLength>(hn::ScalableTag<double>(), one.data(), other.data(),
                                      one.size());
}

}  // namespace
}  // namespace triptych::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::cpu {
namespace {

HWY_EXPORT(sum_products);

}  // namespace

double dot_product(std::span<const double> one, std::span<const double> other) {
  return HWY_DYNAMIC_DISPATCH(sum_products)(one, other);
}

}  // namespace triptych::cpu
#endif
