// A ray is processed in runs of samples. Full vectors compute a run's indices and weights; then
// each sample is two loads of four voxels, and three multiply-adds.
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

// One axis of a run, in texels as they are stored.
struct RunAxis {
  float first;
  float stride;
  float last_texel;
  std::int32_t pitch;
};

// Each volume layout gives the axes of a run, and loads the four voxels of an xz square.
struct Paired {
  static constexpr bool kZFirst = true;  // z varies fastest within a square

  const float* values;
  Extent texels;

  [[nodiscard]] RunAxis track(int axis, const Samples& samples) const {
    const Vec3<std::int64_t> last_texels{texels.x - 2, texels.y - 2, texels.z - 1};
    const Vec3<std::int64_t> pitches{1, texels.x, texels.x * texels.y};
    return {static_cast<float>(samples.first[axis] + 0.5), static_cast<float>(samples.stride[axis]),
            static_cast<float>(last_texels[axis]), static_cast<std::int32_t>(pitches[axis])};
  }

  [[nodiscard]] const float* at(std::int64_t texel) const { return values + 2 * texel; }
  [[nodiscard]] std::int64_t next_row() const { return 2 * texels.x; }
  [[nodiscard]] static HWY_INLINE Quad load(const float* square, std::size_t lane) {
    return hn::LoadU(kQuad, square + lane);
  }
};

// There is no border, so samples are clamped to just below the last voxel, to keep both neighbours
// inside.
struct InPlace {
  static constexpr bool kZFirst = false;

  const float* values;
  Extent size;

  [[nodiscard]] RunAxis track(int axis, const Samples& samples) const {
    const Vec3<std::int64_t> sides{size.x, size.y, size.z};
    const Vec3<std::int64_t> pitches{1, size.x, size.x * size.y};
    return {static_cast<float>(samples.first[axis] - 0.5), static_cast<float>(samples.stride[axis]),
            static_cast<float>(sides[axis] - 1) * (1 - 0x1p-23F),
            static_cast<std::int32_t>(pitches[axis])};
  }

  [[nodiscard]] const float* at(std::int64_t voxel) const { return values + voxel; }
  [[nodiscard]] std::int64_t next_row() const { return size.y > 1 ? size.x : 0; }
  [[nodiscard]] HWY_INLINE Quad load(const float* square, std::size_t lane) const {
    const std::int64_t next_slice = size.z > 1 ? size.x * size.y : 0;
#if HWY_TARGET == HWY_SCALAR
    return hn::LoadU(kQuad, square + lane / 2 * next_slice + lane % 2);
#else
    constexpr hn::Half<decltype(kQuad)> kPair;
    return hn::Combine(kQuad, hn::LoadU(kPair, square + lane + next_slice),
                       hn::LoadU(kPair, square + lane));
#endif
  }
};

// Adds the offsets of the texels before samples `k` to `texel`. Returns the weights of those after.
HWY_INLINE Floats locate(const RunAxis& track, Floats k, Indices& texel) {
  const Floats at = hn::MulAdd(k, hn::Set(kFloats, track.stride), hn::Set(kFloats, track.first));
  const Floats clamped = hn::Clamp(at, hn::Zero(kFloats), hn::Set(kFloats, track.last_texel));
  const Indices before = hn::ConvertTo(kIndices, clamped);
  texel = hn::Add(texel, hn::Mul(before, hn::Set(kIndices, track.pitch)));
  return hn::Sub(clamped, hn::ConvertTo(kFloats, before));
}

template <class Volume>
HWY_INLINE void find_taps(const Volume& volume, const Samples& samples, Taps& taps) {
  const RunAxis x_track = volume.track(0, samples);
  const RunAxis y_track = volume.track(1, samples);
  const RunAxis z_track = volume.track(2, samples);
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
    const Floats second = Volume::kZFirst ? hn::Mul(not_x, z) : hn::Mul(x, not_z);
    const Floats third = Volume::kZFirst ? hn::Mul(x, not_z) : hn::Mul(not_x, z);
    hn::StoreInterleaved4(hn::Mul(not_x, not_z), second, third, hn::Mul(x, z), kFloats,
                          &taps.xz_weights[4 * i]);
    k = hn::Add(k, hn::Set(kFloats, static_cast<float>(lanes)));
  }
}

// A large volume is in main memory. Prefetching a whole run's voxels overlaps the latencies.
template <class Volume>
HWY_INLINE void prefetch(const Volume& volume, const Samples& samples, const Taps& taps) {
  const auto per_voxel = static_cast<std::size_t>(1 / std::max(length(samples.stride), 0.01));
  for (std::size_t i = 0; i < samples.count; i += std::max<std::size_t>(per_voxel, 1)) {
    const float* near_row = volume.at(taps.texel[i]);
    hwy::Prefetch(near_row);
    hwy::Prefetch(near_row + volume.next_row());
  }
}

template <class Volume>
float sum_run(const Volume volume, const Samples& samples) {
  Taps taps;  // NOLINT(*-member-init): find_taps fills what is read.
  find_taps(volume, samples, taps);
  prefetch(volume, samples, taps);
  const auto add_sample = [&](std::size_t i, Quad sum) HWY_ATTR {
    const float* near_row = volume.at(taps.texel[i]);
    const float* far_row = near_row + volume.next_row();
    for (std::size_t lane = 0; lane < 4; lane += hn::Lanes(kQuad)) {  // One iteration with SIMD.
      const Quad near = volume.load(near_row, lane);
      const Quad rise = hn::Sub(volume.load(far_row, lane), near);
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

template <class Volume>
double integrate(const Volume& volume, const March<double>& march) {
  double sum = march.first_weight * sum_run(volume, {march.first, {}, 1}) +
               march.last_weight * sum_run(volume, {march.last, {}, 1});
  const auto end = static_cast<std::size_t>(march.last_index);
  for (std::size_t k = 1; k < end; k += kRun) {
    const Vec3d first = march.first + static_cast<double>(k) * march.stride;
    sum += sum_run(volume, {first, march.stride, std::min(kRun, end - k)});
  }
  return march.stride_mm * sum;
}

double integrate_pairs(const float* pairs, const Extent& texels, const March<double>& march) {
  return integrate(Paired{pairs, texels}, march);
}

double integrate_in_place(const float* voxels, const Extent& size, const March<double>& march) {
  return integrate(InPlace{voxels, size}, march);
}

}  // namespace
}  // namespace triptych::raycast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::raycast {

HWY_EXPORT(integrate_pairs);
HWY_EXPORT(integrate_in_place);

double simd_integrate(const float* pairs, const Extent& texels, const March<double>& march) {
  return HWY_DYNAMIC_DISPATCH(integrate_pairs)(pairs, texels, march);
}

double simd_integrate_in_place(const float* voxels, const Extent& size,
                               const March<double>& march) {
  return HWY_DYNAMIC_DISPATCH(integrate_in_place)(voxels, size, march);
}

}  // namespace triptych::raycast
#endif
