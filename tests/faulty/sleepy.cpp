#include "tests/faulty/sleepy.hpp"

#include <algorithm>

#include "algorithms/increment/increment.hpp"
#include "backends/cpu/device.hpp"
#include "tests/faulty/skipping_clock.hpp"

namespace triptych {
namespace {

class SleepyAdder final : public EngineOn<increment::Adder, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    if (knobs().integer("nap") == 99) throw unsupported("too long a nap");
    const float term = knobs().integer("nap") == 0 ? 2 : 1;
    clock.compute([&] {
      std::ranges::transform(in.host(), out.host().begin(),
                             [term](float pixel) { return pixel + term; });
      sleep("nap");
      clock.part("dozing", [&] { sleep("doze"); });
    });
  }

 private:
  void sleep(const std::string& knob) const {
    skip_time(std::chrono::milliseconds(knobs().integer(knob)));
  }
};

// The first of the `candidates` is its default.
Knob sleep_knob(const std::string& name, const std::string& stage,
                const std::vector<std::string>& candidates) {
  return {
      .parameter = {.name = name, .type = Parameter::Type::integer, .fallback = candidates.front()},
      .stage = stage,
      .candidates = [candidates](const DeviceInfo& /*device*/) { return candidates; }};
}

}  // namespace

Algorithm sleepy_increment() {
  const std::vector<Knob> knobs{sleep_knob("nap", "compute", {"40", "0", "4", "80", "99"}),
                                sleep_knob("doze", "dozing", {"20", "2"})};
  Algorithm algorithm = increment::algorithm();
  algorithm.own_stages = {"dozing"};
  algorithm.variants = {
      as_job(make_variant<SleepyAdder>({"plain", "", knobs, increment::kTolerance}))};
  return algorithm;
}

}  // namespace triptych
