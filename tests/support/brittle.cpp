#include "tests/support/brittle.hpp"

#include <unistd.h>

#include <csignal>

#include "algorithms/common/compile_time_knob.hpp"
#include "algorithms/increment/increment.hpp"
#include "backends/cpu/device.hpp"

namespace triptych {
namespace {

void act_out(const std::string& mood) {
  if (mood == "crashes") static_cast<void>(std::raise(SIGABRT));
  if (mood == "exits") std::_Exit(3);
  if (mood == "hangs") pause();
}

class BrittleAdder final : public EngineOn<increment::Adder, cpu::Device> {
 public:
  using EngineOn::EngineOn;

  void add_one(ArrayView<const float> in, ArrayView<float> out, StageClock& clock) override {
    // The small problem that warms a variant up passes, so that the fault is the case's own.
    if (knobs().has("mood") && options().x != 133) act_out(knobs().text("mood"));
    clock.compute([&] {
      std::ranges::transform(in.host(), out.host().begin(), [](float pixel) { return pixel + 1; });
    });
  }
};

std::vector<std::string> moods() {
  return {"sound", "crashes", "hangs", "exits", "steady"};
}

Knob mood_knob() {
  return {.parameter = {.name = "mood",
                        .type = Parameter::Type::choice,
                        .fallback = moods().front(),
                        .choices = moods()},
          .candidates = [](const DeviceInfo& /*device*/) { return moods(); }};
}

VariantInfo ruled_variant() {
  const auto is_small = [](const Settings& knobs) {
    return knobs.integer("rows") * knobs.integer("lanes") <= 4;
  };
  return {.name = "ruled",
          .knobs = {CompileTimeKnob<2, 1, 4>{"rows", ""}.knob(),
                    CompileTimeKnob<1, 2, 4>{"lanes", ""}.knob()},
          .tolerance = increment::kTolerance,
          .constraints = {{"rows times lanes is at most 4", is_small}}};
}

}  // namespace

Algorithm brittle_increment() {
  Algorithm algorithm = increment::algorithm();
  algorithm.name = "brittle";
  algorithm.variants = {
      as_job(make_variant<BrittleAdder>({"plain", "", {mood_knob()}, increment::kTolerance})),
      as_job(make_variant<BrittleAdder>(ruled_variant()))};
  return algorithm;
}

}  // namespace triptych
