#include "harness/measure/energy.hpp"

#include "backends/support/stopwatch.hpp"

namespace triptych {
namespace {

constexpr double kSettlingSeconds = 0.2;
constexpr double kMeasuringSeconds = 0.5;
constexpr double kMaxSecondsWithoutMove = 5;
constexpr double kBatchMs = 10;

struct CounterReading {
  double energy_mj = 0;
  std::int64_t repeats = 0;  // since the last reading
};

// Computes for at least `seconds`, and then until the counter moves. The counter is read while a
// batch is at work, since reading takes time.
CounterReading compute_until_counter_moves(Device& device, Job& job, int batch, double seconds) {
  CounterReading reading;
  std::optional<double> earlier;
  for (const Stopwatch stopwatch;
       !earlier || stopwatch.seconds() < seconds + kMaxSecondsWithoutMove;) {
    for (int repeat = 0; repeat < batch; ++repeat) job.compute_again();
    const std::optional<double> now = device.read_energy_mj();
    device.synchronize();
    if (!now) break;
    reading = {*now, reading.repeats + batch};
    if (earlier && now != earlier) return reading;
    if (stopwatch.seconds() >= seconds) earlier = now;
  }
  throw unsupported("this device's driver does not report its energy");
}

}  // namespace

double energy_of_computing_mj(Device& device, Job& job, double compute_ms) {
  const int batch = static_cast<int>(std::clamp(kBatchMs / compute_ms, 1.0, 2000.0));
  const CounterReading start = compute_until_counter_moves(device, job, batch, kSettlingSeconds);
  const CounterReading end = compute_until_counter_moves(device, job, batch, kMeasuringSeconds);
  return (end.energy_mj - start.energy_mj) / static_cast<double>(end.repeats);
}

}  // namespace triptych
