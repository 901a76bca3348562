// Reducing and expanding by rows: down the columns into a row of sums, and then along that row. All
// of it is inlined, so that each caller compiles it for its own instruction set.
#pragma once

#include <span>
#include <vector>

#include "algorithms/motion/kernels.hpp"

namespace triptych::motion {

// GCC does not vectorise such a loop if its own body declares a closure.
template <class Work>
TRIPTYCH_INLINE void along_row(int width, const Work work) {
#pragma omp simd
  for (int x = 0; x < width; ++x) work(x);
}

template <class Sum>
TRIPTYCH_INLINE void reduce_row(const Plane fine, int y, Sum* sums, std::span<float> target) {
  std::array<const float*, 5> rows{};
  for (int i = 0; i < 5; ++i)
    rows[i] = fine.values + pyramid::mirrored(2 * y + i - 2, fine.height) * fine.width;
  along_row(fine.width, [=](int x) {
    sums[x] = pyramid::binomial([&](int down) { return static_cast<Sum>(rows[down + 2][x]); });
  });
  for (const int x : {-2, -1, fine.width, fine.width + 1})
    sums[x] = sums[pyramid::mirrored(x, fine.width)];
  const auto width = static_cast<int>(target.size());
  along_row(width, [=](int x) {
    target[x] = pyramid::shifted_down<8>(
        pyramid::binomial([&](int across) { return sums[2 * x + across]; }));
  });
}

template <class Sum>
TRIPTYCH_INLINE void expand_row(const Plane coarse, int y, Sum* sums, std::span<float> target) {
  std::array<const float*, 3> rows{};
  for (int i = 0; i < 3; ++i)
    rows[i] = coarse.values + pyramid::beside_coarse(y / 2 + i - 1, coarse.height) * coarse.width;
  along_row(coarse.width, [=](int x) {
    sums[x] = pyramid::spread(y % 2 == 1,
                              [&](int down) { return pyramid::as_term<Sum>(rows[down + 1][x]); });
  });
  for (const int x : {-1, coarse.width}) sums[x] = sums[pyramid::beside_coarse(x, coarse.width)];
  const auto value = [sums](int x, bool half_way) {
    return pyramid::shifted_down<6>(
        pyramid::spread(half_way, [&](int across) { return sums[x + across]; }));
  };
  const int pairs = static_cast<int>(target.size() / 2);
  along_row(pairs, [=](int x) {
    target[2 * x] = value(x, false);
    target[2 * x + 1] = value(x, true);
  });
  if (pairs < coarse.width) target.back() = value(pairs, false);
}

template <class Kernel>
concept Resizes =
    std::is_same_v<Kernel, kernels::Reduce> || std::is_same_v<Kernel, kernels::Expand>;

// Every thread of a parallel region must call this.
template <class Sum, Resizes Kernel>
TRIPTYCH_INLINE void resize_by_rows(Kernel /*kernel*/, const Operands& in) {
  constexpr int kPadding = 2;
  std::vector<Sum> sums(in.sources[0].width + 2 * kPadding);
#pragma omp for
  for (int y = 0; y < in.height; ++y) {
    const std::span<float> row(in.target + y * in.width, in.width);
    if constexpr (std::is_same_v<Kernel, kernels::Reduce>) {
      reduce_row(in.sources[0], y, &sums[kPadding], row);
    } else {
      expand_row(in.sources[0], y, &sums[kPadding], row);
    }
  }
}

}  // namespace triptych::motion
