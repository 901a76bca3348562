// From raw counts to line integrals, for a scan that lies on a device. The steps are those of
// scan/flat_field.cpp.
#include <array>

#include "algorithms/ct/scan/on_device.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::ct {
namespace {

struct Tally {
  unsigned long long filled = 0;
  unsigned long long clamped = 0;
  float min_share = 1;  // the smallest positive transmission
};

__global__ void divide_by_beam(std::int64_t count, float* scan, const double* dark,
                               const double* beam, std::int64_t pixels) {
  const std::int64_t i = cuda::thread_index();
  if (i < count) scan[i] = transmission_of(scan[i], dark[i % pixels], beam[i % pixels]);
}

__global__ void fill_dead_pixels(std::int64_t count, float* scan, const DeadPixel* dead,
                                 std::int64_t dead_count, std::int64_t pixels) {
  const std::int64_t i = cuda::thread_index();
  if (i >= count) return;
  float* view = scan + i / dead_count * pixels;
  const auto [pixel, left, right] = dead[i % dead_count];
  view[pixel] = (view[left] + view[right]) / 2;
}

// A pixel is filled only if its neighbours are not blank, so the order does not matter. Positive
// floats have the same order as their bits.
__global__ void fill_lone_blanks(std::int64_t count, float* scan, std::int64_t columns,
                                 Tally* tally) {
  const std::int64_t i = cuda::thread_index();
  if (i >= count) return;
  if (const float share = scan[i]; share > 0) {
    if (share < tally->min_share)
      atomicMin(reinterpret_cast<int*>(&tally->min_share), __float_as_int(share));
    return;
  }
  const bool is_inside = i % columns > 0 && i % columns < columns - 1;
  const bool is_lone = is_inside && scan[i - 1] > 0 && scan[i + 1] > 0;
  if (is_lone) scan[i] = (scan[i - 1] + scan[i + 1]) / 2;
  atomicAdd(is_lone ? &tally->filled : &tally->clamped, 1);
}

__global__ void take_logarithms(std::int64_t count, float* scan, const Tally* tally) {
  const std::int64_t i = cuda::thread_index();
  if (i < count) scan[i] = -logf(fmaxf(scan[i], tally->min_share));
}

}  // namespace

Repairs to_line_integrals_on_device(ArrayView<float> scan, const FlatField& field) {
  const std::int64_t count = std::ssize(scan);
  const std::int64_t pixels = std::ssize(field.beam);
  const std::int64_t dead_count = std::ssize(field.dead);
  const Storage<double> dark(field.dark, Memory::cuda);
  const Storage<double> beam(field.beam, Memory::cuda);
  const Storage<DeadPixel> dead(field.dead, Memory::cuda);
  const Storage<Tally> tally(std::array<Tally, 1>{}, Memory::cuda);

  cuda::launch_for_each(divide_by_beam, count, scan.data(), dark.data(), beam.data(), pixels);
  cuda::launch_for_each(fill_dead_pixels, count / pixels * dead_count, scan.data(), dead.data(),
                        dead_count, pixels);
  cuda::launch_for_each(fill_lone_blanks, count, scan.data(), field.columns, tally.data());
  cuda::launch_for_each(take_logarithms, count, scan.data(), tally.data());
  const Tally found = tally.to_vector().front();
  return {static_cast<std::int64_t>(found.filled), static_cast<std::int64_t>(found.clamped)};
}

}  // namespace triptych::ct
