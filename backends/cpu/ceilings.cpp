// Measures the CPU's peak memory bandwidth and FMA rate, on all threads.
#include <algorithm>
#include <array>

#include "backends/cpu/device.hpp"
#include "backends/support/probe.hpp"

// Highway compiles the first part of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/ceilings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace triptych::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Ten independent chains hide the latency of two FMA units. `flops` are rounded to whole steps.
float multiply_and_add(float start, std::int64_t flops) {
  constexpr int kChains = 10;
  constexpr hn::CappedTag<float, 16> kFloats;
  const auto factor = hn::Set(kFloats, 0.5F);
  const auto term = hn::Set(kFloats, start);
  std::array<hn::Vec<decltype(kFloats)>, kChains> chains{};
  for (int i = 0; i < kChains; ++i) chains[i] = hn::Iota(kFloats, start + static_cast<float>(i));

  const std::int64_t steps = flops / (2 * kChains * static_cast<int>(hn::Lanes(kFloats)));
  for (std::int64_t step = 0; step < steps; ++step) {
#pragma GCC unroll kChains
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, term);
  }
  auto sum = term;
  for (const auto& chain : chains) sum = hn::Add(sum, chain);
  return hn::GetLane(hn::SumOfLanes(kFloats, sum));
}

// Non-temporal stores bypass the cache, which avoids reading the lines that they overwrite.
void stream(const float* from, float* to, std::size_t count) {
  constexpr hn::CappedTag<float, 16> kFloats;
  for (std::size_t i = 0; i < count; i += hn::Lanes(kFloats)) {
    hn::Stream(hn::Load(kFloats, from + i), kFloats, to + i);
  }
}

}  // namespace
}  // namespace triptych::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace triptych::cpu {
namespace {

HWY_EXPORT(multiply_and_add);
HWY_EXPORT(stream);

double copy_rate(Device& device) {
  constexpr std::int64_t kChunk = 64 * 1024;
  // A few threads of a large processor reach only a part of its cache.
  const std::int64_t within_reach = std::max(4, default_threads()) * 16 * kMebibyte;
  const std::int64_t count =
      copy_bytes(device, 2 * std::min(cache_bytes(), within_reach)) / kFloatBytes;
  Array from({.shape = {count}});
  Array to({.shape = {count}});
#pragma omp parallel for
  for (std::int64_t i = 0; i < count; ++i) from.values()[i] = 1;

  return peak_rate(device, 2.0 * kFloatBytes * count, [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
#pragma omp parallel for
      for (std::int64_t first = 0; first < count; first += kChunk) {
        HWY_DYNAMIC_DISPATCH(stream)(&from.values()[first], &to.values()[first], kChunk);
      }
    }
  });
}

double fma_rate(Device& device) {
  constexpr std::int64_t kFlopsPerRound = 3'200'000;
  const int threads = default_threads();
  volatile float result = 1;  // Prevents constant folding and dead code elimination.
  return peak_rate(device, 1.0 * kFlopsPerRound * threads, [&](int rounds) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int thread = 0; thread < threads; ++thread) {
      sum += HWY_DYNAMIC_DISPATCH(multiply_and_add)(result, kFlopsPerRound * rounds);
    }
    result = std::min(sum, 1.0F);
  });
}

}  // namespace

Amounts Device::measure_ceilings() {
  return {{Resource::memory, copy_rate(*this)}, {Resource::fma, fma_rate(*this)}};
}

}  // namespace triptych::cpu
#endif
