#include "algorithms/knob.hpp"

#include <algorithm>

#include "backends/cpu/device.hpp"

namespace triptych {

Knob block_knob(const std::string& fallback) {
  return {.parameter = {.name = "block",
                        .type = Parameter::Type::extent,
                        .help = "Threads per CUDA block or OpenGL work group",
                        .fallback = fallback,
                        .range = {1, 65536},
                        .dimensions = 2},
          .candidates = {"8x8", "4x32", "8x16", "16x8", "16x16", "32x8", "32x16", "64x4", "256x1"}};
}

Knob threads_knob() {
  const std::string all = std::to_string(cpu::default_threads());
  return {.parameter = {.name = "threads",
                        .type = Parameter::Type::integer,
                        .help = "OpenMP threads",
                        .fallback = all,
                        .range = {1, 1024}},
          .candidates = {"1", all}};
}

std::vector<Parameter> parameters_of(const std::vector<Knob>& knobs) {
  std::vector<Parameter> parameters(knobs.size());
  std::ranges::transform(knobs, parameters.begin(), &Knob::parameter);
  return parameters;
}

}  // namespace triptych
