// A general line gathers its pixels one by one, which is slow. For a Column, the two pixel columns
// are blended once into a profile. A vector of voxels then finds its samples within a few vectors
// of the profile, and picks them out with shuffles.
#include "algorithms/backproject/cpu/simd.hpp"

#include <algorithm>
#include <array>

#include "backends/cpu/between.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/backproject/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::backproject::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kMaxLanes = 16;
constexpr hn::CappedTag<float, kMaxLanes> kFloats;
constexpr hn::CappedTag<std::int32_t, kMaxLanes> kIndices;
using Floats = hn::Vec<decltype(kFloats)>;
using Indices = hn::Vec<decltype(kIndices)>;

HWY_INLINE int lanes() {
  return static_cast<int>(hn::Lanes(kFloats));
}

HWY_INLINE Floats all(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE Floats blend(Floats low, Floats high, Floats weight) {
  return hn::MulAdd(weight, hn::Sub(high, low), low);
}

// Adds gain(k) to the voxels, a vector of k at a time.
template <class Gain>
HWY_INLINE void add_to_each(std::span<float> voxels, const Gain& gain) {
  Floats k = hn::Iota(kFloats, 0);
  for (; std::ssize(voxels) >= lanes(); voxels = voxels.subspan(lanes())) {
    hn::StoreU(hn::Add(hn::LoadU(kFloats, voxels.data()), gain(k)), kFloats, voxels.data());
    k = hn::Add(k, all(static_cast<float>(lanes())));
  }
  if (voxels.empty()) return;
  std::array<float, kMaxLanes> rest{};
  hn::StoreU(gain(k), kFloats, rest.data());
  for (std::size_t i = 0; i < voxels.size(); ++i) voxels[i] += rest[i];
}

// cpu::Between for a vector of coordinates, or their nearest pixels.
HWY_INLINE Floats locate(Floats coordinate, float side, bool nearest, Indices& low, Indices& high) {
  const Floats centred = nearest ? hn::Floor(coordinate) : hn::Sub(coordinate, all(0.5F));
  const Floats clamped = hn::Clamp(centred, all(0), all(side - 1));
  low = hn::ConvertTo(kIndices, clamped);
  high = hn::ConvertTo(kIndices, hn::Ceil(clamped));
  return hn::Sub(clamped, hn::ConvertTo(kFloats, low));
}

HWY_INLINE Floats sample(const Lookup& lookup, const Image& image, Floats u, Floats v) {
  Indices left;
  Indices right;
  Indices top;
  Indices bottom;
  const Floats across = locate(u, lookup.columns, lookup.nearest, left, right);
  const Floats down = locate(v, lookup.rows, lookup.nearest, top, bottom);
  const auto in_column = [&](Indices column) HWY_ATTR {
    const Indices first = hn::Mul(column, hn::Set(kIndices, static_cast<std::int32_t>(image.rows)));
    const Floats upper = hn::GatherIndex(kFloats, image.pixels, hn::Add(first, top));
    if (image.rows == 1) return upper;
    return blend(upper, hn::GatherIndex(kFloats, image.pixels, hn::Add(first, bottom)), down);
  };
  return blend(in_column(left), in_column(right), across);
}

void add_line(const Lookup& lookup, const Image& image, const Line& line) {
  add_to_each(line.voxels, [&](Floats k) HWY_ATTR {
    const Floats t = hn::MulAdd(k, all(line.step.z), all(line.first.z));
    const Floats zoom = hn::Div(all(1), t);
    const Floats u = hn::Mul(zoom, hn::MulAdd(k, all(line.step.x), all(line.first.x)));
    const Floats v = hn::Mul(zoom, hn::MulAdd(k, all(line.step.y), all(line.first.y)));
    const auto across = hn::And(hn::Ge(u, all(0)), hn::Le(u, all(lookup.columns)));
    const auto along =
        hn::And(hn::Ge(v, all(-lookup.overhang)), hn::Le(v, all(lookup.rows + lookup.overhang)));
    const auto inside = hn::And(hn::Gt(t, all(0)), hn::And(across, along));
    const Floats value =
        sample(lookup, image, hn::IfThenElseZero(inside, u), hn::IfThenElseZero(inside, v));
    return hn::IfThenElseZero(inside,
                              lookup.by_distance ? hn::Mul(hn::Mul(zoom, zoom), value) : value);
  });
}

// Puts the weighted blend of row r at profile[r + 1], as far as samples from v = low to high need
// it, and repeats the outer rows.
HWY_INLINE void fill_profile(const Image& image, const Tap& tap, float low, float high,
                             float* profile) {
  const cpu::Between u(tap.u, image.columns);
  const float* left = image.column(u.low);
  const float* right = image.column(u.high);
  const Floats left_weight = all(tap.weight * (1 - u.weight));
  const Floats right_weight = all(tap.weight * u.weight);
  const std::int64_t end = std::min(static_cast<std::int64_t>(high) + 2, image.rows);
  for (std::int64_t row = std::max(static_cast<int>(low) - 1, 0); row < end; row += lanes()) {
    const Floats from_left = hn::Mul(left_weight, hn::LoadU(kFloats, left + row));
    const Floats both = hn::MulAdd(right_weight, hn::LoadU(kFloats, right + row), from_left);
    hn::StoreU(both, kFloats, profile + row + 1);
  }
  profile[0] = profile[1];
  profile[image.rows + 1] = profile[image.rows];
}

// table[index], for indices within its first kVectors vectors.
template <int kVectors>
HWY_INLINE Floats pick(const float* table, Indices index) {
  const auto lane = hn::IndicesFromVec(kFloats, hn::And(index, hn::Set(kIndices, lanes() - 1)));
  Floats picked = hn::TableLookupLanes(hn::LoadU(kFloats, table), lane);
  for (int vector = 1; vector < kVectors; ++vector) {
    const int first = vector * lanes();
    const auto there = hn::RebindMask(kFloats, hn::Gt(index, hn::Set(kIndices, first - 1)));
    const Floats candidate = hn::TableLookupLanes(hn::LoadU(kFloats, table + first), lane);
    picked = hn::IfThenElse(there, candidate, picked);
  }
  return picked;
}

// Voxel k samples the profile at v = first_v + k · v_per_z.
template <int kVectors>
HWY_INLINE void add_profile(const float* profile, float first_v, float v_per_z, bool nearest,
                            std::span<float> voxels) {
  const Floats first = all(first_v + (nearest ? 1 : 0.5F));
  add_to_each(voxels, [&](Floats k) HWY_ATTR {
    const Floats place = hn::MulAdd(k, all(v_per_z), first);
    const Indices before = hn::ConvertTo(kIndices, place);
    const std::int32_t base = hn::GetLane(before);
    const Indices index = hn::Sub(before, hn::Set(kIndices, base));
    const Floats low = pick<kVectors>(profile + base, index);
    if (nearest) return low;
    const Floats weight = hn::Sub(place, hn::ConvertTo(kFloats, before));
    return blend(low, pick<kVectors>(profile + base + 1, index), weight);
  });
}

// Gives the voxels from `begin` to `end` their sample of one row.
HWY_INLINE void add_row(const Image& image, const Tap& tap, std::int64_t row,
                        std::span<float> voxels, float begin, float end) {
  const cpu::Between u(tap.u, image.columns);
  const float gain = tap.weight * u.blend(image.column(u.low)[row], image.column(u.high)[row]);
  for (auto k = static_cast<std::size_t>(begin); k < static_cast<std::size_t>(end); ++k) {
    voxels[k] += gain;
  }
}

void add_column(const Lookup& lookup, const Image& image, const Line& line,
                std::span<float> scratch) {
  constexpr int kMaxVectors = 5;
  const auto [tap, v_per_z] = lookup.column(line.first, line.step);
  if (tap.weight == 0) return;
  const float vectors =
      (v_per_z * static_cast<float>(lanes() - 1) + 1.1F) / static_cast<float>(lanes());
  if (v_per_z <= 0 || vectors > kMaxVectors) {
    add_line(lookup, image, line);
    return;
  }

  // The voxels from `begin` to `end` are on the detector, and some on either side in its overhang.
  const auto length = static_cast<float>(line.voxels.size());
  const auto first_from = [&, first_v = tap.v, step = v_per_z](float v) {
    return std::clamp(std::ceil((v - first_v) / step), 0.0F, length);
  };
  const auto end_at = [&, first_v = tap.v, step = v_per_z](float v) {
    return std::clamp(std::floor((v - first_v) / step) + 1, 0.0F, length);
  };
  const float begin = first_from(0);
  const float end = end_at(lookup.rows);
  if (lookup.overhang > 0) {
    add_row(image, tap, 0, line.voxels, first_from(-lookup.overhang), begin);
    add_row(image, tap, image.rows - 1, line.voxels, end, end_at(lookup.rows + lookup.overhang));
  }
  if (begin >= end) return;
  const auto voxels =
      line.voxels.first(static_cast<std::size_t>(end)).subspan(static_cast<std::size_t>(begin));
  const float first_v = std::max(tap.v + begin * v_per_z, 0.0F);

  fill_profile(image, tap, first_v, tap.v + (end - 1) * v_per_z, scratch.data());
  if (vectors <= 2) {
    add_profile<2>(scratch.data(), first_v, v_per_z, lookup.nearest, voxels);
  } else {
    add_profile<kMaxVectors>(scratch.data(), first_v, v_per_z, lookup.nearest, voxels);
  }
}

}  // namespace
}  // namespace triptych::backproject::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::backproject {

HWY_EXPORT(add_line);
HWY_EXPORT(add_column);

void simd_add_line(const Lookup& lookup, const Image& image, const Line& line) {
  HWY_DYNAMIC_DISPATCH(add_line)(lookup, image, line);
}

void simd_add_column(const Lookup& lookup, const Image& image, const Line& line,
                     std::span<float> scratch) {
  HWY_DYNAMIC_DISPATCH(add_column)(lookup, image, line, scratch);
}

}  // namespace triptych::backproject
#endif
