// A ray goes in runs of samples. Full vectors work out where a run's samples lie and what their
// voxels weigh; then each sample is two loads of four voxels, and three multiply-adds.
#include "algorithms/raycast/cpu/simd.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/raycast/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::raycast::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kRun = 256;
constexpr hn::CappedTag<float, 16> kFloats;
constexpr hn::CappedTag<std::int32_t, 16> kIndices;
constexpr hn::CappedTag<float, 4> kQuad;
using Floats = hn::Vec<decltype(kFloats)>;
using Indices = hn::Vec<decltype(kIndices)>;
using Quad = hn::Vec<decltype(kQuad)>;

// The points first + k · stride, for 0 ≤ k < count.
struct Samples {
  Vec3d first;
  Vec3d stride;
  std::size_t count;
};

struct Taps {
  std::array<std::int32_t, kRun> texel;  // the one before the sample on every axis
  std::array<float, kRun> y_weight;
  std::array<float, 4 * kRun> xz_weights;  // of the four floats from that texel on
};

// One axis of a run, in texels of the bordered volume.
struct Track {
  float first;
  float stride;
  float last_texel;
  std::int32_t pitch;
};

Track track_along(int axis, const Extent& texels, const Samples& samples) {
  const Vec3<std::int64_t> last_texels{texels.x - 2, texels.y - 2, texels.z - 1};
  const Vec3<std::int64_t> pitches{1, texels.x, texels.x * texels.y};
  return {static_cast<float>(samples.first[axis] + 0.5), static_cast<float>(samples.stride[axis]),
          static_cast<float>(last_texels[axis]), static_cast<std::int32_t>(pitches[axis])};
}

// Adds the offsets of the texels before samples `k` to `texel`. Returns the weights of those after.
HWY_INLINE Floats locate(const Track& track, Floats k, Indices& texel) {
  const Floats at = hn::MulAdd(k, hn::Set(kFloats, track.stride), hn::Set(kFloats, track.first));
  const Floats clamped = hn::Clamp(at, hn::Zero(kFloats), hn::Set(kFloats, track.last_texel));
  const Indices before = hn::ConvertTo(kIndices, clamped);
  texel = hn::Add(texel, hn::Mul(before, hn::Set(kIndices, track.pitch)));
  return hn::Sub(clamped, hn::ConvertTo(kFloats, before));
}

HWY_INLINE void find_taps(const Extent& texels, const Samples& samples, Taps& taps) {
  const Track x_track = track_along(0, texels, samples);
  const Track y_track = track_along(1, texels, samples);
  const Track z_track = track_along(2, texels, samples);
  const Floats one = hn::Set(kFloats, 1);
  const std::size_t lanes = hn::Lanes(kFloats);
  Floats k = hn::Iota(kFloats, 0);
  for (std::size_t i = 0; i < samples.count; i += lanes) {
    Indices texel = hn::Zero(kIndices);
    const Floats x = locate(x_track, k, texel);
    const Floats y = locate(y_track, k, texel);
    const Floats z = locate(z_track, k, texel);
    const Floats not_x = hn::Sub(one, x);
    const Floats not_z = hn::Sub(one, z);
    hn::StoreU(texel, kIndices, &taps.texel[i]);
    hn::StoreU(y, kFloats, &taps.y_weight[i]);
    hn::StoreInterleaved4(hn::Mul(not_x, not_z), hn::Mul(not_x, z), hn::Mul(x, not_z),
                          hn::Mul(x, z), kFloats, &taps.xz_weights[4 * i]);
    k = hn::Add(k, hn::Set(kFloats, static_cast<float>(lanes)));
  }
}

// A large volume is in main memory. Asking for a whole run's voxels at once overlaps the waits.
HWY_INLINE void prefetch(const float* pairs, const Extent& texels, const Samples& samples,
                         const Taps& taps) {
  const auto per_voxel = static_cast<std::size_t>(1 / std::max(length(samples.stride), 0.01));
  for (std::size_t i = 0; i < samples.count; i += std::max<std::size_t>(per_voxel, 1)) {
    const float* near_row = pairs + 2 * std::int64_t{taps.texel[i]};
    hwy::Prefetch(near_row);
    hwy::Prefetch(near_row + 2 * texels.x);
  }
}

float sum_run(const float* pairs, const Extent& texels, const Samples& samples) {
  Taps taps;  // NOLINT(*-member-init): find_taps fills what is read.
  find_taps(texels, samples, taps);
  prefetch(pairs, texels, samples, taps);
  const auto add_sample = [&](std::size_t i, Quad sum) HWY_ATTR {
    const float* near_row = pairs + 2 * std::int64_t{taps.texel[i]};
    const float* far_row = near_row + 2 * texels.x;
    for (std::size_t lane = 0; lane < 4; lane += hn::Lanes(kQuad)) {  // Once, given any SIMD.
      const Quad near = hn::LoadU(kQuad, near_row + lane);
      const Quad rise = hn::Sub(hn::LoadU(kQuad, far_row + lane), near);
      const Quad blended = hn::MulAdd(hn::Set(kQuad, taps.y_weight[i]), rise, near);
      sum = hn::MulAdd(blended, hn::LoadU(kQuad, &taps.xz_weights[4 * i + lane]), sum);
    }
    return sum;
  };
  // Two sums, so that one addition need not wait for the last.
  Quad even = hn::Zero(kQuad);
  Quad odd = hn::Zero(kQuad);
  for (std::size_t i = 1; i < samples.count; i += 2) {
    even = add_sample(i - 1, even);
    odd = add_sample(i, odd);
  }
  if (samples.count % 2 != 0) even = add_sample(samples.count - 1, even);
  return hn::GetLane(hn::SumOfLanes(kQuad, hn::Add(even, odd)));
}

double integrate(const float* pairs, const Extent& texels, const March<double>& march) {
  double sum = march.first_weight * sum_run(pairs, texels, {march.first, {}, 1}) +
               march.last_weight * sum_run(pairs, texels, {march.last, {}, 1});
  const auto end = static_cast<std::size_t>(march.last_index);
  for (std::size_t k = 1; k < end; k += kRun) {
    const Vec3d first = march.first + static_cast<double>(k) * march.stride;
    sum += sum_run(pairs, texels, {first, march.stride, std::min(kRun, end - k)});
  }
  return march.stride_mm * sum;
}

}  // namespace
}  // namespace triptych::raycast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::raycast {

HWY_EXPORT(integrate);

double simd_integrate(const float* pairs, const Extent& texels, const March<double>& march) {
  return HWY_DYNAMIC_DISPATCH(integrate)(pairs, texels, march);
}

}  // namespace triptych::raycast
#endif
