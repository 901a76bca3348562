#include "algorithms/common/knob.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/cpu/device.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

using Values = std::vector<std::string>;

std::vector<std::int64_t> powers_of_two(std::int64_t limit) {
  std::vector<std::int64_t> powers;
  for (std::int64_t power = 1; power <= limit; power *= 2) powers.push_back(power);
  return powers;
}

// Every shape of whole warps, with sides that are powers of two.
Values block_shapes(const BlockLimits& limits, int dimensions) {
  constexpr int kWarp = 32;
  Values shapes;
  for (const std::int64_t z : powers_of_two(dimensions == 3 ? limits.sides.z : 1)) {
    for (const std::int64_t y : powers_of_two(dimensions >= 2 ? limits.sides.y : 1)) {
      for (const std::int64_t x : powers_of_two(limits.sides.x)) {
        if (x * y * z < kWarp || x * y * z > limits.threads) continue;
        const std::array sides{x, y, z};
        shapes.push_back(fmt::format("{}", fmt::join(std::span(sides).first(dimensions), "x")));
      }
    }
  }
  return shapes;
}

Values tile_shapes(const DeviceInfo& /*device*/) {
  Values shapes;
  for (const int y : {1, 4, 16, 64}) {
    for (const int x : {16, 64, 256, 4096}) shapes.push_back(fmt::format("{}x{}", x, y));
  }
  return shapes;
}

// Includes half of all threads, which is one per core under two-way hyper-threading.
Values thread_counts(const DeviceInfo& /*device*/) {
  const int all = cpu::default_threads();
  Values counts;
  for (const std::int64_t count : powers_of_two(all)) counts.push_back(std::to_string(count));
  add_once(counts, std::to_string(ceil_div(all, 2)));
  add_once(counts, std::to_string(all));
  return counts;
}

}  // namespace

Knob block_knob(const std::string& fallback, const std::string& stage) {
  const int dimensions = static_cast<int>(split(fallback, 'x').size());
  const bool main = stage == "compute";
  const Values flat{"8x8", "4x32", "8x16", "16x8", "16x16", "32x8", "32x16", "64x4", "256x1"};
  const Values deep{"8x8x4", "64x1x1", "2x4x32"};
  return {.parameter = {.name = main ? "block" : "block-" + stage,
                        .type = Parameter::Type::extent,
                        .help = "Threads per CUDA block or OpenGL work group" +
                                (main ? "" : ", in the stage " + stage),
                        .fallback = fallback,
                        .range = {1, 65536},
                        .dimensions = dimensions},
          .stage = stage,
          .examples = dimensions == 3 ? deep : flat,
          .candidates = [dimensions](const DeviceInfo& device) {
            return block_shapes(device.blocks, dimensions);
          }};
}

Knob sparing_block_knob(const std::string& fallback) {
  Knob knob = block_knob(fallback);
  knob.examples = {"4x32", "256x1"};
  return knob;
}

Knob choice_knob(const std::string& name, const std::string& help, const Values& values,
                 const std::string& stage) {
  Values in_order = values;
  std::ranges::sort(in_order, {},
                    [](const std::string& text) { return std::pair(text.size(), text); });
  return {.parameter = {.name = name,
                        .type = Parameter::Type::choice,
                        .help = help,
                        .fallback = values.front(),
                        .choices = in_order},
          .stage = stage,
          .examples = values,
          .candidates = [values](const DeviceInfo& /*device*/) { return values; }};
}

Knob tile_knob(const std::string& fallback) {
  return {.parameter = {.name = "tile",
                        .type = Parameter::Type::extent,
                        .help = "Pixels, or lines of voxels, that a CPU thread takes at a time",
                        .fallback = fallback,
                        .range = {1, 65536},
                        .dimensions = 2},
          .examples = {"16x16", "7x5", "1x64"},
          .candidates = tile_shapes};
}

Knob threads_knob() {
  const std::string all = std::to_string(cpu::default_threads());
  return {.parameter = {.name = "threads",
                        .type = Parameter::Type::integer,
                        .help = "OpenMP threads",
                        .fallback = all,
                        .range = {1, 1024}},
          .examples = {"1", all},
          .candidates = thread_counts};
}

std::vector<Parameter> parameters_of(const std::vector<Knob>& knobs) {
  std::vector<Parameter> parameters(knobs.size());
  std::ranges::transform(knobs, parameters.begin(), &Knob::parameter);
  return parameters;
}

}  // namespace triptych
