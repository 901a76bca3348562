#include "harness/kernels/knobs.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

std::size_t launch_axes(const KernelSpec& spec, std::size_t output_axes) {
  std::size_t axes = 1;
  for (const LaunchSpec& launch : spec.launches)
    axes = std::max(axes, launch.threads.empty() ? output_axes : launch.threads.size());
  return axes;
}

// A shader whose local_size is a plain number has no block to choose.
bool has_block(const KernelSpec& spec) {
  if (spec.backend() != Backend::gl) return spec.backend() == Backend::cuda;
  return std::ranges::any_of(kBlockMacros,
                             [&](const char* macro) { return spec.source->may_use(macro); });
}

// One flag serves all variants, so their blocks have the same number of sides.
int count_block_sides(const Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                      std::size_t output_axes) {
  const std::vector<Parameter> knobs = knob_parameters(algorithm);
  if (const Parameter* block = find_parameter(knobs, kBlockKnob)) return block->dimensions;
  std::size_t sides = 1;
  for (const KernelSpec& spec : specs) {
    if (has_block(spec) && launch_axes(spec, output_axes) > 1)
      sides = std::max<std::size_t>(sides, 2);
    for (const std::string& block : spec.blocks)
      sides = std::clamp<std::size_t>(split(block, 'x').size(), sides, 3);
  }
  return static_cast<int>(sides);
}

// "256" becomes "256x1" if there are two sides.
std::vector<std::string> with_sides(std::vector<std::string> blocks, int sides) {
  for (std::string& block : blocks) {
    for (auto have = std::ssize(split(block, 'x')); have < sides; ++have) block += "x1";
  }
  return blocks;
}

Knob listed_block_knob(const KernelSpec& spec, int sides) {
  Knob knob = block_knob(with_sides({"1"}, sides).front());
  knob.examples.clear();
  for (const std::string& block : with_sides(spec.blocks, sides)) {
    add_once(knob.examples, within(spec.place, [&] { return knob.parameter.parse(block); }));
  }
  knob.parameter.fallback = knob.examples.front();
  knob.candidates = [blocks = knob.examples](const DeviceInfo& /*device*/) { return blocks; };
  return knob;
}

// The block has no more sides than the launch, whatever the other kernels have.
Knob kernel_block_knob(const KernelSpec& spec, int sides, std::size_t output_axes) {
  if (!spec.blocks.empty()) return listed_block_knob(spec, sides);
  const bool is_line = launch_axes(spec, output_axes) == 1 ||
                       (spec.backend() == Backend::gl && !spec.source->may_use("BLOCK_Y"));
  const std::string usual = is_line ? "256" : "16x16";
  Knob knob = block_knob(with_sides({usual}, sides).front());
  knob.examples = with_sides({is_line ? "32" : "4x32"}, sides);
  knob.candidates = [own = block_knob(usual).candidates, sides](const DeviceInfo& device) {
    return with_sides(own(device), sides);
  };
  return knob;
}

Knob define_knob(const Axis& define, const std::vector<std::string>& choices) {
  return {.parameter = {.name = define.name,
                        .type = Parameter::Type::choice,
                        .help = "A define",
                        .fallback = define.values.front(),
                        .choices = choices},
          .examples = define.values,
          .candidates = [values = define.values](const DeviceInfo& /*device*/) { return values; },
          .is_swept = true};
}

}  // namespace

KernelKnobs::KernelKnobs(const Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                         std::size_t output_axes)
    : output_axes_(output_axes), block_sides_(count_block_sides(algorithm, specs, output_axes)) {
  for (const KernelSpec& spec : specs) {
    for (const auto& [axis, place] : spec.defines) {
      for (const std::string& value : axis.values) add_once(define_values_[axis.name], value);
    }
  }
}

std::vector<Knob> KernelKnobs::of(const KernelSpec& spec) const {
  std::vector<Knob> knobs;
  if (has_block(spec)) knobs.push_back(kernel_block_knob(spec, block_sides_, output_axes_));
  if (spec.backend() == Backend::cpu) knobs.push_back(threads_knob());
  for (const auto& [axis, place] : spec.defines)
    knobs.push_back(define_knob(axis, define_values_.at(axis.name)));
  return knobs;
}

Constraint constraint_of(const Expression& rule, const std::vector<Knob>& knobs) {
  const std::vector<std::string> reads = rule.names();
  Constraint constraint{.rule = fmt::format("{} ({})", rule.text(), rule.place()),
                        .holds = [rule, reads](const Settings& values) {
                          return rule.value(values.only(reads).with(block_macros(values))) != 0;
                        }};
  const bool reads_block = std::ranges::find_first_of(reads, kBlockMacros) != reads.end();
  for (const std::string& knob : names_of(parameters_of(knobs))) {
    if (contains(reads, knob) || (knob == kBlockKnob && reads_block))
      constraint.knobs.push_back(knob);
  }
  return constraint;
}

Settings block_macros(const Settings& knobs) {
  const Extent block = knobs.has(kBlockKnob) ? knobs.extent(kBlockKnob) : Extent();
  return {{kBlockMacros[0], std::to_string(block.x)},
          {kBlockMacros[1], std::to_string(block.y)},
          {kBlockMacros[2], std::to_string(block.z)}};
}

}  // namespace triptych
