// The ray casting kernel, one thread per ray, and its launch. The variants differ in
// their Storage: how the volume lies in texture memory, and so what a sample costs.
//
// A Storage has a constructor from a device, the options and the knobs, load(volume, clock), a
// kNote, a kCost, and a sampler(), which is a function object from texture coordinates to a value.
#pragma once

#include <type_traits>

#include "algorithms/ct/cuda/symmetries.cuh"
#include "algorithms/raycast/rays.hpp"
#include "backends/cuda/launch.cuh"

namespace triptych::raycast {

using ct::Mirrored;
using ct::Opposed;

// The defaults that samplers inherit.
struct BasicSampler {
  using Value = float;
  static constexpr bool kWantsQuads = false;

  // A chance to restate a march in the sampler's own coordinates or units.
  static __device__ March<float> adapt(const March<float>& march) { return march; }
};

template <class Sampler>
inline constexpr bool kIsMirrored = std::is_same_v<typename Sampler::Value, Mirrored> ||
                                    std::is_same_v<typename Sampler::Value, Opposed<Mirrored>>;

// A mirrored sampler serves two rows at once.
template <class Sampler>
__host__ __device__ int rows_to_cast(int rows) {
  return kIsMirrored<Sampler> ? (rows + 1) / 2 : rows;
}

// Four at a time, so that their fetches are in flight together. The remainder comes last, which
// keeps neighbouring rays in step and their fetches in the same texels. The counter is a float,
// since converting an integer would take a slow instruction per sample.
template <class Sampler, class Value = typename Sampler::Value>
__device__ Value sum_samples(const Sampler& sample, const March<float>& march, float begin,
                             float end) {
  const auto at = [&](float k) { return sample(march.first + k * march.stride); };
  Value sum{};
  float k = begin;
  for (; k + 3 < end; k += 4) sum = sum + ((at(k) + at(k + 1)) + (at(k + 2) + at(k + 3)));
  for (; k < end; ++k) sum = sum + at(k);
  return sum;
}

// Sums in runs, which keeps float32 from losing the small terms of a very long ray.
template <class Sampler, class Value = typename Sampler::Value>
__device__ Value integrate(const Sampler& sample, const March<float>& march) {
  constexpr int kRun = 4096;
  if (march.misses()) return {};
  Value sum = march.first_weight * sample(march.first) + march.last_weight * sample(march.last);
  for (int begin = 1; begin < march.last_index; begin += kRun) {
    sum = sum + sum_samples(sample, march, begin, min(begin + kRun, march.last_index));
  }
  return march.stride_mm * sum;
}

// A texture unit serves four consecutive threads together. With quads, those are a square of
// pixels instead of a line.
template <bool kQuads>
__device__ uint2 place_in_quads() {
  if (!kQuads || blockDim.x % 2 != 0 || blockDim.y % 2 != 0) return {threadIdx.x, threadIdx.y};
  const unsigned thread = threadIdx.y % 2 * blockDim.x + threadIdx.x;  // within a pair of rows
  return {thread / 4 * 2 + thread % 2, threadIdx.y / 2 * 2 + thread / 2 % 2};
}

// Where to store a ray's integral, and the offsets for its mirrored and opposite rays.
struct Pixel {
  float* own;
  std::ptrdiff_t to_mirror;
  std::ptrdiff_t to_opposite;

  __device__ void store(float integral, std::ptrdiff_t offset = 0) const { own[offset] = integral; }

  __device__ void store(Mirrored integrals, std::ptrdiff_t offset = 0) const {
    own[offset + to_mirror] = integrals.mirror;
    own[offset] = integrals.own;
  }

  template <class Value>
  __device__ void store(Opposed<Value> integrals) const {
    store(integrals.near);
    store(integrals.far, to_opposite);
  }
};

// The grid runs through a band of rows in every view before it starts the next band, so the rays
// in flight share a slab of the volume that stays in cache.
template <class Sampler>
__global__ void cast_rays(Sampler sampler, Scene<float> scene,
                          const RayFan<float>* __restrict__ fans, float* __restrict__ out,
                          std::ptrdiff_t to_opposite) {
  const uint2 place = place_in_quads<Sampler::kWantsQuads>();
  const int column = blockIdx.x * blockDim.x + place.x;
  int row = blockIdx.z * blockDim.y + place.y;
  if (column >= scene.columns || row >= rows_to_cast<Sampler>(scene.rows)) return;

  const RayFan<float> fan = fans[blockIdx.y];
  if (kIsMirrored<Sampler> && fan.per_row.z < 0) row = scene.rows - 1 - row;
  const auto integral = integrate(sampler, sampler.adapt(plan_march(scene, fan, column, row)));

  float* image = out + std::size_t{blockIdx.y} * scene.rows * scene.columns;
  const int to_mirror = (scene.rows - 1 - 2 * row) * scene.columns;
  Pixel{image + row * scene.columns + column, to_mirror, to_opposite}.store(integral);
}

template <class Storage>
class Caster {
 public:
  Caster(cuda::Device& device, const Options& options, const Settings& knobs)
      : scene_(make_scene<float>(options)),
        block_(knobs.extent("block")),
        storage_(device, options, knobs),
        batch_views_(views_per_batch(device, options)),
        to_opposite_(options.scan.ray_count() / 2) {
    cuda::load_kernel(device, cast_rays<Sampler>, block_);
    require_within(grid(batch_views_), device.limits().grid, "a grid");
  }

  [[nodiscard]] std::int64_t batch_views() const { return batch_views_; }

  void load(ArrayView<const float> volume, StageClock& clock) { storage_.load(volume, clock); }

  // Casts up to one batch of views. Opposite views, if any, are stored half a scan further on.
  void cast(const RayFan<float>* fans, std::int64_t views, float* images) const {
    cast_rays<<<cuda::to_dim3(grid(views)), cuda::to_dim3(block_), 0, cuda::launch_stream()>>>(
        storage_.sampler(), scene_, fans, images, to_opposite_);
    cuda::check_launch();
  }

 private:
  using Sampler = decltype(std::declval<Storage>().sampler());

  [[nodiscard]] Extent grid(std::int64_t views) const {
    return {ceil_div(scene_.columns, block_.x), views,
            ceil_div(rows_to_cast<Sampler>(scene_.rows), block_.y)};
  }

  Scene<float> scene_;
  Extent block_;
  Storage storage_;
  std::int64_t batch_views_;
  std::int64_t to_opposite_;
};

}  // namespace triptych::raycast
