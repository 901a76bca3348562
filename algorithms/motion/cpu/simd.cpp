#include "algorithms/motion/cpu/simd.hpp"

#include <memory>

#include "algorithms/motion/cpu/rows.hpp"
#include "algorithms/motion/tiles.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/motion/cpu/simd.cpp"
#include <hwy/foreach_target.h>
// Must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::motion::HWY_NAMESPACE {
namespace {

// The compiler vectorises the kernels' own code. `work` is passed by value, so no store can alias
// it.
template <class Work>
HWY_NOINLINE HWY_FLATTEN void for_each_pixel(const Box box, const Work work) {
  for (int y = box.top; y < box.bottom(); ++y) {
#pragma omp simd
    for (int x = box.left; x < box.right(); ++x) work(x, y);
  }
}

// A team of one thread. The tile is sized so that its patches fit the L2 cache.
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
  const auto memory = std::make_unique_for_overwrite<TileMemory<OneThread, Sum, Kernel>>();
  const auto columns = static_cast<int>(ceil_div(in.width, OneThread::kTileWidth));
  const auto rows = static_cast<int>(ceil_div(in.height, OneThread::kTileHeight));
#pragma omp for schedule(dynamic)
  for (int tile = 0; tile < columns * rows; ++tile) {
    TileWork<OneThread, Sum, Kernel>(in, *memory, tile % columns, tile / columns).run(kernel);
  }
}

template <class Sum, class Kernel>
HWY_FLATTEN void run_rows(Kernel kernel, const Operands& in) {
  resize_by_rows<Sum>(kernel, in);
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
