// The two filters' sums at one pixel, for host code and CUDA kernels alike. An image is any
// function of an offset from that pixel, and `per_noise` is 1 over the deviation of the band's
// noise.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "algorithms/pyramid/pyramid.hpp"

namespace triptych::motion {

// How far the state moves towards the band: a fifth of the way where `change` is mere noise, and
// the whole way where `change` is twice as large.
template <class Image>
TRIPTYCH_INLINE float temporal_step(const Image& change, float per_noise) {
  float squares = 0;
  TRIPTYCH_UNROLL
  for (int tap = 0; tap < 9; ++tap) {
    const float scaled = per_noise * change(tap % 3 - 1, tap / 3 - 1);
    squares += scaled * scaled;
  }
  const float motion = std::clamp(std::sqrt(squares * (1.0F / 9)) - 1, 0.0F, 1.0F);
  return (0.2F + 0.8F * motion) * change(0, 0);
}

// The Sobel gradient along the axis (x, y). It is in units of the noise, and bounded so that its
// square is finite.
template <class Image>
TRIPTYCH_INLINE float gradient(const Image& image, int x, int y, float per_noise) {
  const auto rise = [&](int aside) {
    return image(x + aside * y, y + aside * x) - image(aside * y - x, aside * x - y);
  };
  return std::clamp(per_noise / 8 * (rise(-1) + rise(1) + 2 * rise(0)), -0x1p40F, 0x1p40F);
}

// A structure tensor in factored form: the outer product of (x, y) with itself, plus `rest` in the
// yy entry. The plain entries would cancel along a strong edge and lose all float32 precision.
struct Tensor {
  float x;
  float y;
  float rest;
};

// Sums `tensor(offset)` over five offsets with the pyramid's binomial weights, by one Gram-Schmidt
// step.
template <class Function>
TRIPTYCH_INLINE Tensor sum_along(const Function& tensor) {
  const float xx = pyramid::binomial([&](int i) { return tensor(i).x * tensor(i).x; });
  const float xy = pyramid::binomial([&](int i) { return tensor(i).x * tensor(i).y; });
  const float slope = xy / (xx + 1e-20F);
  const float rest = pyramid::binomial([&](int i) {
    const float aside = tensor(i).y - slope * tensor(i).x;
    return aside * aside + tensor(i).rest;
  });
  return {std::sqrt(xx), slope * std::sqrt(xx), rest};
}

// exp(), for an exponent from −20 to 0. On the host it is a series, which vectorises.
TRIPTYCH_INLINE float exponential(float exponent) {
#ifdef __CUDA_ARCH__
  return __expf(exponent);
#else
  const int doublings = static_cast<int>(exponent * std::numbers::log2e_v<float> - 0.5F);
  const float rest = exponent - static_cast<float>(doublings) * std::numbers::ln2_v<float>;
  float series = 1.0F / 720;
  TRIPTYCH_UNROLL
  for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    series = series * rest + coefficient;
  return series * std::bit_cast<float>((doublings + 127) << 23);
#endif
}

// `sum` is the tensor under the 5 × 5 kernel, whose weights add up to 256. Past an exponent of 20
// the weight is negligible, and its fourth power would be a slow subnormal.
TRIPTYCH_INLINE float weight_at(int across, int down, const Tensor& sum) {
  const auto x = static_cast<float>(across);
  const auto y = static_cast<float>(down);
  const float rise = x * sum.x + y * sum.y;
  const float distance = (x * x + y * y) / (2 * 1.5F * 1.5F);
  return exponential(-std::min(distance + (rise * rise + y * y * sum.rest) * (2.0F / 256), 20.0F));
}

// The mean of 5 × 5 pixels, weighted so that it runs along edges. Opposite pixels share a weight,
// and a pixel twice as far has that weight's fourth power, so eight exponentials suffice.
template <class Image>
TRIPTYCH_INLINE float smoothed(const Image& band, const Tensor& sum) {
  float total = band(0, 0);
  float weights = 1;
  const auto add_pair = [&](int x, int y, float weight) {
    total += weight * (band(x, y) + band(-x, -y));
    weights += 2 * weight;
  };
  const auto add_line = [&](int x, int y) {
    const float weight = weight_at(x, y, sum);
    add_pair(x, y, weight);
    add_pair(2 * x, 2 * y, (weight * weight) * (weight * weight));
  };
  add_line(1, 0);
  add_line(0, 1);
  TRIPTYCH_UNROLL
  for (int side = -1; side <= 1; side += 2) {
    add_line(1, side);
    add_pair(2, side, weight_at(2, side, sum));
    add_pair(side, 2, weight_at(side, 2, sum));
  }
  return total / weights;
}

}  // namespace triptych::motion
