#include "harness/kernels/names.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

void require_right_macros(const KernelSpec& spec, const Algorithm& algorithm) {
  std::vector<std::string> macros = common_macros(algorithm);
  for (const auto& [axis, place] : spec.defines) {
    const bool is_setting = find_parameter(algorithm.parameters, setting_of(axis.name)) != nullptr;
    if (contains(macros, axis.name) || is_setting || is_reserved_name(axis.name)) {
      throw bad_input(
          fmt::format("{}: the name {} is taken; give the define another", place, axis.name));
    }
    macros.push_back(axis.name);
  }
  for (const Expression& expression : spec.expressions()) expression.require_names(macros);
}

void require_right_textures(const KernelSpec& spec, const std::vector<std::string>& allowed) {
  for (const std::string& texture : spec.textures) {
    if (contains(allowed, texture)) continue;
    throw bad_input(
        fmt::format("{}: '{}' cannot be a texture; {}", spec.place, texture,
                    allowed.empty() ? "no array can" : "choose from " + join(allowed, ", ")));
  }
}

}  // namespace

bool is_reserved_name(const std::string& name) {
  static const std::vector<std::string> reserved = split_words(
      "algorithm backend variant device series point card seed block threads cache memory-limit "
      "host-memory rate "
      "stage status median-ms spread-ms samples samples-ms extrapolated error throughput "
      "throughput-unit note fitted "
      "memory-gb-s fma-gflop-s bilinear-gfetch-s trilinear-gfetch-s registers occupancy "
      "spill-bytes energy-mj core-mhz memory-mhz throttled ci-low-ms ci-high-ms "
      "fixed verdict winner default default-ms default-energy-mj finalist gain-percent "
      "uncertainty-percent rounds tried candidates seconds "
      "help out output compress preview untuned timeout budget json shard dry-run time-limit "
      "kernel define where explain header objective print-all");
  return contains(reserved, setting_of(name));
}

std::vector<std::string> common_macros(const Algorithm& algorithm) {
  std::vector<std::string> names = macro_names(algorithm.parameters);
  if (algorithm.contract) std::ranges::copy(algorithm.contract->macros, std::back_inserter(names));
  names.insert(names.end(), kBlockMacros.begin(), kBlockMacros.end());
  return names;
}

void require_right_names(const std::vector<KernelSpec>& specs, const Algorithm& algorithm) {
  std::vector<std::string> labels;
  for (const Variant& variant : algorithm.variants) labels.push_back(to_lower(label_of(variant)));
  for (const KernelSpec& spec : specs) {
    require_right_macros(spec, algorithm);
    require_right_textures(spec, algorithm.contract.value_or(KernelContract()).texture_inputs);
    const std::string label = to_lower(to_string(spec.backend()) + " " + spec.name);
    if (contains(labels, label)) {
      throw bad_input(fmt::format("{}: {} has a variant '{}' already; rename the file", spec.place,
                                  to_string(spec.backend()), spec.name));
    }
    labels.push_back(label);
  }
}

}  // namespace triptych
