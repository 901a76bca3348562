#include "algorithms/increment/increment.hpp"
#include "backends/cpu/device.hpp"

namespace triptych::increment {

class CpuAdder final : public EngineOn<Adder, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    const std::span<const float> pixels = in.host();
    const std::span<float> sums = out.host();
    clock.compute([&] {
#pragma omp parallel for simd num_threads(knobs().integer("threads"))
      for (std::size_t i = 0; i < pixels.size(); ++i) sums[i] = pixels[i] + 1;
    });
  }
};

Variants<Adder> Adder::cpu_variants() {
  return {make_variant<CpuAdder>({"plain", "One loop", {threads_knob()}, kTolerance})};
}

}  // namespace triptych::increment
