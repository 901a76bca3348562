#include "backends/support/probe.hpp"

#include <algorithm>
#include <limits>

namespace triptych {
namespace {

double time_ms(Device& device, const std::function<void()>& work) {
  const auto timeline = device.make_timeline();
  const int start = timeline->mark();
  work();
  return timeline->elapsed_ms(start, timeline->mark());
}

}  // namespace

double fastest_ms(Device& device, const std::function<void()>& work) {
  double fastest = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 4; ++repeat) fastest = std::min(fastest, time_ms(device, work));
  return fastest;
}

double peak_rate(Device& device, double amount, const Probe& probe) {
  constexpr double kLongEnoughMs = 8;
  constexpr int kMaxRounds = 4096;
  int rounds = 1;
  const auto run = [&] { probe(rounds); };
  run();  // Compiling and first touches of memory happen here.
  while (rounds < kMaxRounds && time_ms(device, run) < kLongEnoughMs) rounds *= 2;
  return amount * rounds / fastest_ms(device, run) / 1e6;
}

std::int64_t copy_bytes(const Device& device, std::int64_t wanted) {
  const std::int64_t bytes = std::min(wanted, device.memory_left() / 4);
  return std::max<std::int64_t>(bytes / kMebibyte, 1) * kMebibyte;
}

}  // namespace triptych
