#include "algorithms/increment/increment.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::increment {

class CpuAdder final : public EngineOn<Adder, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(std::span<const float> in, std::span<float> out, StageClock& clock) override {
    clock.compute([&] {
#pragma omp parallel for simd num_threads(knobs().integer("threads"))
      for (std::size_t i = 0; i < in.size(); ++i) out[i] = in[i] + 1;
    });
  }
};

Variants<Adder> Adder::cpu_variants() {
  return {make_variant<CpuAdder>({"plain", "One loop", {threads_knob()}, kTolerance})};
}

}  // namespace triptych::increment
