#include "algorithms/morphon/cpu/simd.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/morphon/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::morphon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kStrip / 4> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

// Scalable vectors cannot be array elements, so each sum is a variable of its own.
// NOLINTBEGIN(readability-isolate-declaration)
void add_rows(std::span<const float* const> rows, const float* weights, float* sums, int width) {
  const auto lanes = static_cast<int>(hn::Lanes(kFloats));
  for (int x = 0; x < width; x += 4 * lanes) {
    Floats a = hn::Zero(kFloats), b = a, c = a, d = a;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Floats weight = hn::Set(kFloats, weights[i]);
      const float* values = rows[i] + x;
      a = hn::MulAdd(weight, hn::LoadU(kFloats, values), a);
      b = hn::MulAdd(weight, hn::LoadU(kFloats, values + lanes), b);
      c = hn::MulAdd(weight, hn::LoadU(kFloats, values + 2 * lanes), c);
      d = hn::MulAdd(weight, hn::LoadU(kFloats, values + 3 * lanes), d);
    }
    hn::StoreU(a, kFloats, sums + x);
    hn::StoreU(b, kFloats, sums + x + lanes);
    hn::StoreU(c, kFloats, sums + x + 2 * lanes);
    hn::StoreU(d, kFloats, sums + x + 3 * lanes);
  }
}

HWY_INLINE void add_taps(const TapPair& taps, const float* behind, const float* ahead, Floats& re0,
                         Floats& im0, Floats& re1, Floats& im1) {
  const Floats even = hn::Add(hn::LoadU(kFloats, behind), hn::LoadU(kFloats, ahead));
  const Floats odd = hn::Sub(hn::LoadU(kFloats, behind), hn::LoadU(kFloats, ahead));
  re0 = hn::MulAdd(hn::Set(kFloats, taps.first.re), even, re0);
  im0 = hn::MulAdd(hn::Set(kFloats, taps.first.im), odd, im0);
  re1 = hn::MulAdd(hn::Set(kFloats, taps.second.re), even, re1);
  im1 = hn::MulAdd(hn::Set(kFloats, taps.second.im), odd, im1);
}

HWY_INLINE void store(Floats re0, Floats im0, Floats re1, Floats im1, float* first, int pitch) {
  hn::StoreU(re0, kFloats, first);
  hn::StoreU(im0, kFloats, first + pitch);
  hn::StoreU(re1, kFloats, first + 2 * pitch);
  hn::StoreU(im1, kFloats, first + 3 * pitch);
}

// Two vectors of pixels, through two of the filters.
template <int D, Method M>
void filter_pixels(const Frame& frame, const Rows& window, int x, int pair, const Rows& responses) {
  using Taps = Stencil<D, M>;
  const auto lanes = static_cast<int>(hn::Lanes(kFloats));
  Floats a0 = hn::Zero(kFloats), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  for (int row = 0; row < Taps::kFoldedRows; ++row) {
    const float* ahead = window.first + row * window.pitch + x;
    const float* behind =
        window.first + (Taps::kRows - 1 - row) * window.pitch + x + Taps::kWidth - 1;
#pragma GCC unroll 1
    for (int i = 0; i < Taps::kWidth; ++i) {
      const TapPair& taps = frame.taps_at<D>(row * Taps::kWidth + i)[pair];
      add_taps(taps, behind - i, ahead + i, a0, a1, a2, a3);
      add_taps(taps, behind - i + lanes, ahead + i + lanes, b0, b1, b2, b3);
    }
  }
  float* first = responses.first + 4 * pair * responses.pitch + x;
  store(a0, a1, a2, a3, first, responses.pitch);
  store(b0, b1, b2, b3, first + lanes, responses.pitch);
}
// NOLINTEND(readability-isolate-declaration)

template <Method M>
void filter_by(const Frame& frame, int dimensions, const Rows& window, const Rows& responses) {
  const auto filter_some = dimensions == 2 ? filter_pixels<2, M> : filter_pixels<3, M>;
  const int pairs = filter_count(dimensions) / 2;
  for (int x = 0; x < responses.width; x += 2 * static_cast<int>(hn::Lanes(kFloats))) {
    for (int pair = 0; pair < pairs; ++pair) filter_some(frame, window, x, pair, responses);
  }
}

void filter(const Frame& frame, int dimensions, Method method, const Rows& window,
            const Rows& responses) {
  using enum Method;
  (method == slides ? filter_by<slides> : filter_by<compact>)(frame, dimensions, window, responses);
}

template <int D, class Kernel>
HWY_INLINE void finish_pixel(const Frame& frame, int x, int y, int z, const Rows& rows) {
  using Loaded = Values<Kernel::template kChannels<D>>;
  const Grid line{{rows.pitch, 1, 1}};
  Kernel::template finish<D>(frame, {x, y, z}, line.load<Loaded>(rows.first, {x, 0, 0}));
}

// The compiler vectorises the kernel's own code. The arguments are copies, so no store can alias
// them.
template <int D, class Kernel>
HWY_FLATTEN void finish_pixels(const Frame frame, const Place start, const Rows rows) {
#pragma omp simd
  for (int x = 0; x < rows.width; ++x) finish_pixel<D, Kernel>(frame, x, start.y, start.z, rows);
}

void finish(Finisher kernel, const Frame& frame, int dimensions, Place start, const Rows& rows) {
  const auto loop_of = [dimensions]<class Kernel>(Kernel) {
    return dimensions == 2 ? finish_pixels<2, Kernel> : finish_pixels<3, Kernel>;
  };
  std::visit(loop_of, kernel)(frame, start, rows);
}

template <int D, class Kernel>
HWY_INLINE void run_pixel(const Frame& frame, int x, int y, int z) {
  Kernel::template at<D>(frame, {x, y, z});
}

template <int D, class Kernel>
HWY_FLATTEN void run_pixels(const Frame frame, const Place start) {
#pragma omp simd
  for (int x = 0; x < frame.grid.sides.x; ++x) run_pixel<D, Kernel>(frame, x, start.y, start.z);
}

void run(PixelKernel kernel, const Frame& frame, int dimensions, Place start) {
  const auto loop_of = [dimensions]<class Kernel>(Kernel) {
    return dimensions == 2 ? run_pixels<2, Kernel> : run_pixels<3, Kernel>;
  };
  std::visit(loop_of, kernel)(frame, start);
}

}  // namespace
}  // namespace triptych::morphon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::morphon {

HWY_EXPORT(add_rows);
HWY_EXPORT(filter);
HWY_EXPORT(finish);
HWY_EXPORT(run);

void sum_rows(std::span<const float* const> rows, const float* weights, float* sums, int width) {
  HWY_DYNAMIC_DISPATCH(add_rows)(rows, weights, sums, width);
}

void filter_row(const Frame& frame, int dimensions, Method method, const Rows& window,
                const Rows& responses) {
  HWY_DYNAMIC_DISPATCH(filter)(frame, dimensions, method, window, responses);
}

void finish_row(Finisher kernel, const Frame& frame, int dimensions, Place start,
                const Rows& rows) {
  HWY_DYNAMIC_DISPATCH(finish)(kernel, frame, dimensions, start, rows);
}

void run_along_row(PixelKernel kernel, const Frame& frame, int dimensions, Place start) {
  HWY_DYNAMIC_DISPATCH(run)(kernel, frame, dimensions, start);
}

}  // namespace triptych::morphon
#endif
