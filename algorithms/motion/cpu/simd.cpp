#include "algorithms/motion/cpu/simd.hpp"

#include <hwy/aligned_allocator.h>

#include <memory>
#include <span>

#include "algorithms/motion/tiles.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/motion/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// Only after that.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::motion::HWY_NAMESPACE {
namespace {

// The compiler vectorises the kernels' own code. It has a copy, which no store can change.
template <class Work>
HWY_NOINLINE HWY_FLATTEN void for_each_pixel(const Box box, const Work work) {
  for (int y = box.top; y < box.bottom(); ++y) {
#pragma omp simd
    for (int x = box.left; x < box.right(); ++x) work(x, y);
  }
}

// Its patches fit the second-level cache.
struct OneThread {
  static constexpr int kTileWidth = 240;
  static constexpr int kTileHeight = 40;

  template <class Work>
  static void for_each(const Box& box, const Box& limit, const Work& work) {
    for_each_pixel(box.within(limit), work);
  }
  static void wait() {}
};

template <class Sum, class Kernel>
void run_tiles(Kernel kernel, const Operands& in) {
  const auto room = std::make_unique_for_overwrite<Room<OneThread, Sum, Kernel>>();
  const auto columns = static_cast<int>(ceil_div(in.width, OneThread::kTileWidth));
  const auto rows = static_cast<int>(ceil_div(in.height, OneThread::kTileHeight));
#pragma omp for schedule(dynamic)
  for (int tile = 0; tile < columns * rows; ++tile) {
    TileWork<OneThread, Sum, Kernel>(in, *room, tile % columns, tile / columns).run(kernel);
  }
}

// Down the columns into a row of sums, and then along that.
template <class Sum>
HWY_FLATTEN void reduce_row(const Plane fine, int y, Sum* sums, float* target) {
  std::array<const float*, 5> rows{};
  for (int i = 0; i < 5; ++i)
    rows[i] = fine.values + pyramid::mirrored(2 * y + i - 2, fine.height) * fine.width;
  for_each_pixel({0, 0, fine.width, 1}, [=](int x, int /*y*/) {
    sums[x] = pyramid::binomial([&](int down) { return static_cast<Sum>(rows[down + 2][x]); });
  });
  for (const int x : {-2, -1, fine.width, fine.width + 1})
    sums[x] = sums[pyramid::mirrored(x, fine.width)];
  for_each_pixel({0, 0, (fine.width + 1) / 2, 1}, [=](int x, int /*y*/) {
    target[x] = pyramid::shifted_down<8>(
        pyramid::binomial([&](int across) { return sums[2 * x + across]; }));
  });
}

template <class Sum>
HWY_FLATTEN void expand_row(const Plane coarse, int y, Sum* sums, std::span<float> target) {
  std::array<const float*, 3> rows{};
  for (int i = 0; i < 3; ++i)
    rows[i] = coarse.values + pyramid::beside_coarse(y / 2 + i - 1, coarse.height) * coarse.width;
  for_each_pixel({0, 0, coarse.width, 1}, [=](int x, int /*y*/) {
    sums[x] = pyramid::spread(y % 2 == 1,
                              [&](int down) { return pyramid::as_term<Sum>(rows[down + 1][x]); });
  });
  for (const int x : {-1, coarse.width}) sums[x] = sums[pyramid::beside_coarse(x, coarse.width)];
  const auto value = [sums](int x, bool half_way) {
    return pyramid::shifted_down<6>(
        pyramid::spread(half_way, [&](int across) { return sums[x + across]; }));
  };
  const int pairs = static_cast<int>(target.size() / 2);
  for_each_pixel({0, 0, pairs, 1}, [=](int x, int /*y*/) {
    target[2 * x] = value(x, false);
    target[2 * x + 1] = value(x, true);
  });
  if (pairs < coarse.width) target.back() = value(pairs, false);
}

template <class Sum, class Kernel>
void run_rows(Kernel /*kernel*/, const Operands& in) {
  constexpr int kPadding = 16;
  const auto sums = hwy::AllocateAligned<Sum>(in.sources[0].width + 2 * kPadding);
#pragma omp for
  for (int y = 0; y < in.height; ++y) {
    const std::span<float> row(in.target + y * in.width, in.width);
    if constexpr (std::is_same_v<Kernel, kernels::Reduce>) {
      reduce_row(in.sources[0], y, &sums[kPadding], row.data());
    } else {
      expand_row(in.sources[0], y, &sums[kPadding], row);
    }
  }
}

template <class Sum>
bool run_with(const kernels::Any& kernel, const Operands& in) {
  if (const auto* reduce = std::get_if<kernels::Reduce>(&kernel)) {
    run_rows<Sum>(*reduce, in);
  } else if (const auto* expand = std::get_if<kernels::Expand>(&kernel)) {
    run_rows<Sum>(*expand, in);
  } else if (const auto* update = std::get_if<kernels::Update>(&kernel)) {
    run_tiles<Sum>(*update, in);
  } else if (const auto* rebuild = std::get_if<kernels::Rebuild>(&kernel)) {
    run_tiles<Sum>(*rebuild, in);
  } else {
    return false;
  }
  return true;
}

bool run_kernel(const kernels::Any& kernel, const Operands& in, Arithmetic arithmetic) {
  return arithmetic == Arithmetic::integer ? run_with<int>(kernel, in)
                                           : run_with<float>(kernel, in);
}

}  // namespace
}  // namespace triptych::motion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::motion {

HWY_EXPORT(run_kernel);

bool run_in_simd(const kernels::Any& kernel, const Operands& in, Arithmetic arithmetic) {
  return HWY_DYNAMIC_DISPATCH(run_kernel)(kernel, in, arithmetic);
}

}  // namespace triptych::motion
#endif
