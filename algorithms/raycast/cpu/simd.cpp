#include "algorithms/raycast/cpu/simd.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/raycast/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::raycast::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kIndices;
using Floats = hn::Vec<decltype(kFloats)>;
using Indices = hn::Vec<decltype(kIndices)>;

// A march along one axis of the bordered volume, whose coordinates are never negative.
struct Track {
  float first;
  float stride;
  std::int32_t pitch;
};

Track track_along(int axis, const HostVolume& volume, const March<double>& march) {
  const Vec3<std::int64_t> pitches{1, volume.row_pitch, volume.slice_pitch};
  return {static_cast<float>(march.first[axis] + 0.5), static_cast<float>(march.stride[axis]),
          static_cast<std::int32_t>(pitches[axis])};
}

// Adds the offsets of the voxels below samples `k` to `index`. Returns the weights of those above.
HWY_INLINE Floats locate(const Track& track, Floats k, Indices& index) {
  const Floats at = hn::MulAdd(k, hn::Set(kFloats, track.stride), hn::Set(kFloats, track.first));
  const Floats below = hn::Floor(at);
  index = hn::Add(index, hn::Mul(hn::ConvertTo(kIndices, below), hn::Set(kIndices, track.pitch)));
  return hn::Sub(at, below);
}

HWY_INLINE Floats blend(Floats a, Floats b, Floats weight) {
  return hn::MulAdd(weight, hn::Sub(b, a), a);
}

HWY_INLINE Floats linear(const float* voxels, Indices index, const Track& track, Floats weight) {
  return blend(hn::GatherIndex(kFloats, voxels, index),
               hn::GatherIndex(kFloats, voxels + track.pitch, index), weight);
}

// Sums sample(k) for 0 < k < last_index. Short runs keep float32 from losing small terms.
template <class Sample>
HWY_INLINE double sum_inner(int last_index, const Sample& sample) {
  constexpr int kRun = 4096;
  const auto lanes = static_cast<int>(hn::Lanes(kFloats));
  const Floats last_inner = hn::Set(kFloats, static_cast<float>(last_index - 1));
  double sum = 0;
  for (int run = 1; run < last_index; run += kRun) {
    Floats run_sum = hn::Zero(kFloats);
    for (int first = run; first < std::min(run + kRun, last_index); first += lanes) {
      const Floats k = hn::Add(hn::Set(kFloats, static_cast<float>(first)), hn::Iota(kFloats, 0));
      const Floats values = sample(hn::Min(k, last_inner));
      run_sum = hn::Add(run_sum, hn::IfThenElseZero(hn::Le(k, last_inner), values));
    }
    sum += hn::GetLane(hn::SumOfLanes(kFloats, run_sum));
  }
  return sum;
}

const float* border_corner(const HostVolume& volume) {
  return volume.first_voxel - volume.slice_pitch - volume.row_pitch - 1;
}

double sum_steps(const HostVolume& volume, const March<double>& march) {
  const float* voxels = border_corner(volume);
  const Track x = track_along(0, volume, march);
  const Track y = track_along(1, volume, march);
  const Track z = track_along(2, volume, march);
  return sum_inner(march.last_index, [&](Floats k) HWY_ATTR {
    Indices index = hn::Zero(kIndices);
    const Floats x_weight = locate(x, k, index);
    const Floats y_weight = locate(y, k, index);
    const Floats z_weight = locate(z, k, index);
    const auto bilinear = [&](const float* slice) HWY_ATTR {
      return blend(linear(slice, index, x, x_weight), linear(slice + y.pitch, index, x, x_weight),
                   y_weight);
    };
    return blend(bilinear(voxels), bilinear(voxels + z.pitch), z_weight);
  });
}

// The samples lie in voxel planes, so four voxels make each instead of eight.
double sum_slices(const HostVolume& volume, const March<double>& march) {
  const float* voxels = border_corner(volume);
  const Track a = track_along((march.axis + 1) % 3, volume, march);
  const Track b = track_along((march.axis + 2) % 3, volume, march);
  Track plane = track_along(march.axis, volume, march);
  plane.first = std::round(plane.first);
  return sum_inner(march.last_index, [&](Floats k) HWY_ATTR {
    Indices index = hn::Zero(kIndices);
    locate(plane, k, index);
    const Floats a_weight = locate(a, k, index);
    const Floats b_weight = locate(b, k, index);
    return blend(linear(voxels, index, a, a_weight), linear(voxels + b.pitch, index, a, a_weight),
                 b_weight);
  });
}

}  // namespace
}  // namespace triptych::raycast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::raycast {

HWY_EXPORT(sum_steps);
HWY_EXPORT(sum_slices);

double simd_sum_steps(const HostVolume& volume, const March<double>& march) {
  return HWY_DYNAMIC_DISPATCH(sum_steps)(volume, march);
}

double simd_sum_slices(const HostVolume& volume, const March<double>& march) {
  return HWY_DYNAMIC_DISPATCH(sum_slices)(volume, march);
}

}  // namespace triptych::raycast
#endif
