#include "backends/cpu/uncached.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "backends/array.hpp"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/uncached.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// `lines` are whole cache lines.
void stream_nans(std::span<float> lines) {
  constexpr hn::CappedTag<float, 16> kFloats;
  for (std::size_t i = 0; i < lines.size(); i += hn::Lanes(kFloats)) {
    hn::Stream(hn::Set(kFloats, NAN), kFloats, &lines[i]);
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace triptych::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::cpu {
namespace {

HWY_EXPORT(stream_nans);

std::span<float> whole_lines_in(std::span<float> values) {
  constexpr std::size_t kLineBytes = 64;
  void* start = values.data();
  std::size_t bytes = values.size_bytes();
  if (std::align(kLineBytes, kLineBytes, start, bytes) == nullptr) return values.first(0);
  return {static_cast<float*>(start), (bytes - bytes % kLineBytes) / sizeof(float)};
}

}  // namespace

void poison_uncached(std::span<float> values) {
  const std::span<float> lines = whole_lines_in(values);
  const std::size_t before = lines.data() - values.data();
  poison(values.first(before));
  poison(values.subspan(before + lines.size()));

  constexpr std::size_t kChunk = 64 * 1024;
  const std::size_t count = lines.size();
#pragma omp parallel for if (count > kMebibyte)
  for (std::size_t first = 0; first < count; first += kChunk) {
    HWY_DYNAMIC_DISPATCH(stream_nans)(lines.subspan(first, std::min(kChunk, count - first)));
  }
}

}  // namespace triptych::cpu
#endif
