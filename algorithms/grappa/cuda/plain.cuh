// The kernels with a thread for each element.
#pragma once

#include "algorithms/grappa/kernels.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::grappa {

// A thread for each fit: x is its point, and y its line.
static __global__ void balance_each(Slice slice) {
  const Vec3<int> at = cuda::thread_place();
  if (at.x < slice.plan.fit_points() && at.y < slice.plan.fit_lines())
    balance_fit(slice, at.y * slice.plan.fit_points() + at.x);
}

template <bool kIsBalanced>
static __global__ void correlate_each(Slice slice) {
  const Vec3<int> entry = cuda::thread_place();
  if (entry.x < slice.plan.sources() && entry.y < slice.plan.columns())
    correlate<kIsBalanced>(slice, entry.x, entry.y);
}

// Runs as a single block.
static __global__ void regularize(Slice slice, double regularization) {
  const int sources = slice.plan.sources();
  double share = 0;
  for (int i = cuda::thread_rank(); i < sources; i += cuda::block_threads())
    share += slice.system[i * (sources + 1)].re;
  const double added = regularization * cuda::sum_block(share) / sources;
  for (int i = cuda::thread_rank(); i < sources; i += cuda::block_threads()) {
    WidePhasor& entry = slice.system[i * (sources + 1)];
    entry = {entry.re + added, 0};
  }
}

static __global__ void narrow_weights(Slice slice) {
  const int sources = slice.plan.sources();
  const Vec3<int> entry = cuda::thread_place();
  if (entry.x >= sources || entry.y >= slice.plan.targets()) return;
  const int index = entry.y * sources + entry.x;
  slice.weights[index] = slice.system[sources * sources + index].narrowed();
}

// A thread for each missing sample: x is its point, y its target and z its gap.
static __global__ void fill_each(Slice slice) {
  const Vec3<int> at = cuda::thread_place();
  if (at.x < slice.plan.points.count() && at.y < slice.plan.targets())
    fill(slice, slice.plan.place_at(at.z, at.x), at.y);
}

// Transposes each coil's image. `size` is that of the target.
static __global__ void transpose_each(const Phasor* source, Phasor* target, Vec3<int> size) {
  const Vec3<int> at = cuda::thread_place();
  if (at.x >= size.x || at.y >= size.y) return;
  target[(at.z * size.y + at.y) * size.x + at.x] = source[(at.z * size.x + at.x) * size.y + at.y];
}

static __global__ void combine_each(const Phasor* images, float* image, Vec3<int> size) {
  const Vec3<int> at = cuda::thread_place();
  if (at.x < size.x && at.y < size.y)
    image[at.y * size.x + at.x] = combine(images, size, at.x, at.y);
}

}  // namespace triptych::grappa
