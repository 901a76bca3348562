#include "harness/kernels/kernel_variant.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/kernels/run/job.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

constexpr const char* kBlock = "block";

// What is the same for all of an algorithm's kernels.
struct Family {
  std::vector<Parameter> parameters;
  KernelContract contract;
  std::size_t output_axes = 0;
  int block_sides = 1;
  std::map<std::string, std::vector<std::string>> define_values;  // of all the kernels, by name
};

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
  if (const Parameter* block = find_parameter(knobs, kBlock)) return block->dimensions;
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
Knob kernel_block_knob(const KernelSpec& spec, const Family& family) {
  const int sides = family.block_sides;
  if (!spec.blocks.empty()) return listed_block_knob(spec, sides);
  const bool is_line = launch_axes(spec, family.output_axes) == 1 ||
                       (spec.backend() == Backend::gl && !spec.source->may_use("BLOCK_Y"));
  const std::string usual = is_line ? "256" : "16x16";
  Knob knob = block_knob(with_sides({usual}, sides).front());
  knob.examples = with_sides({is_line ? "32" : "4x32"}, sides);
  knob.candidates = [own = block_knob(usual).candidates, sides](const DeviceInfo& device) {
    return with_sides(own(device), sides);
  };
  return knob;
}

Knob define_knob(const Axis& define, const Family& family) {
  return {.parameter = {.name = define.name,
                        .type = Parameter::Type::choice,
                        .help = "A define",
                        .fallback = define.values.front(),
                        .choices = family.define_values.at(define.name)},
          .examples = define.values,
          .candidates = [values = define.values](const DeviceInfo& /*device*/) { return values; },
          .is_swept = true};
}

// From knobs and a problem's macros. Only those that an expression `reads` are worked out.
Settings macros_read(const Settings& values, const std::vector<std::string>& reads) {
  Settings macros = values.only(reads);
  const Extent block = values.has(kBlock) ? values.extent(kBlock) : Extent();
  const std::array sides{block.x, block.y, block.z};
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    macros.set(kBlockMacros.at(axis), std::to_string(sides.at(axis)));
  return macros;
}

Constraint constraint_of(const Expression& rule, const std::vector<Knob>& knobs) {
  const std::vector<std::string> reads = rule.names();
  Constraint constraint{.rule = fmt::format("{} ({})", rule.text(), rule.place()),
                        .holds = [rule, reads](const Settings& values) {
                          return rule.value(macros_read(values, reads)) != 0;
                        }};
  const bool reads_block = std::ranges::find_first_of(reads, kBlockMacros) != reads.end();
  for (const std::string& knob : names_of(parameters_of(knobs))) {
    if (contains(reads, knob) || (knob == kBlock && reads_block)) constraint.knobs.push_back(knob);
  }
  return constraint;
}

void require_block(const Extent& block, const DeviceInfo& device) {
  if (block.count() > device.blocks.threads) {
    throw unsupported(fmt::format("a `block` of {} threads exceeds this device's limit of {}",
                                  block.count(), device.blocks.threads));
  }
  require_within(block, device.blocks.sides, "a `block`");
}

// Without its launches.
Build start_build(const KernelSpec& spec, const Settings& values, const DeviceInfo& device) {
  Build build{
      .source = spec.source, .macros = values.with(macros_read(values, {})), .flags = spec.flags};
  if (values.has(kBlock)) {
    build.block = values.extent(kBlock);
    require_block(build.block, device);
  }
  if (values.has("threads")) build.cpu_threads = static_cast<int>(values.integer("threads"));
  build.macros.erase(kBlock);
  build.macros.erase("threads");
  return build;
}

Extent threads_of(const LaunchSpec& launch, const Settings& macros,
                  const KernelSignature& signature) {
  if (launch.threads.empty()) {
    const KernelArray& output = *std::ranges::find_if(signature.arrays, &KernelArray::is_result);
    const Extent sides = Layout{.shape = output.shape}.extent();
    return {sides.x, sides.y, output.count() / (sides.x * sides.y)};
  }
  std::array<std::int64_t, 3> sides{1, 1, 1};
  for (std::size_t axis = 0; axis < launch.threads.size(); ++axis)
    sides.at(axis) = launch.threads[axis].count(macros);
  return {sides[0], sides[1], sides[2]};
}

// An expression that fails for some knobs spoils only their case.
std::vector<Build::Launch> settle_launches(const KernelSpec& spec, const Settings& macros,
                                           const KernelSignature& signature) {
  std::vector<Build::Launch> launches;
  try {
    for (const LaunchSpec& launch : spec.launches) {
      launches.push_back({launch.entry, threads_of(launch, macros, signature),
                          launch.shared_bytes ? launch.shared_bytes->count(macros, 0) : 0});
    }
  } catch (const Error& error) {
    throw failure(error.what());
  }
  return launches;
}

KernelFile file_of(const KernelSpec& spec, const Family& family, const std::string& origin) {
  std::vector<std::string> parts{origin, spec.source->text(), join(spec.flags, " "),
                                 join(spec.textures, " ")};
  KernelFile file{.hash = long_fingerprint(join(parts, "\n")).substr(0, 12),
                  .examples = family.contract.examples};
  if (spec.backend() == Backend::gl) return file;
  file.compile = [spec](const Settings& values, const DeviceInfo& device) {
    const Build build = start_build(spec, values, device);
    if (spec.backend() == Backend::cpu) {
      compile_for_cpu(build);
    } else if constexpr (kBuiltWithCuda) {
      compile_for_cuda(build, device.architecture);
    }
  };
  return file;
}

Variant variant_of(const KernelSpec& spec, const Family& family, const std::string& origin) {
  const bool filters = !spec.textures.empty() && spec.backend() != Backend::cpu;
  VariantInfo info{
      .name = spec.name,
      .summary = spec.source->path(),
      .tolerance = filters ? family.contract.texture_tolerance : family.contract.tolerance,
      .backend = spec.backend()};
  if (has_block(spec)) info.knobs.push_back(kernel_block_knob(spec, family));
  if (spec.backend() == Backend::cpu) info.knobs.push_back(threads_knob());
  for (const Define& define : spec.defines) info.knobs.push_back(define_knob(define.axis, family));
  for (const Expression& rule : spec.where)
    info.constraints.push_back(constraint_of(rule, info.knobs));

  const auto make_job = [spec, info, parameters = family.parameters](
                            const Problem& problem, Device& device, const Settings& knobs) {
    const Settings values = problem_macros(parameters, problem).with(knobs);
    info.require_constraints(values);
    const KernelSignature signature = problem.kernel_signature();
    Build build = start_build(spec, values, device.info());
    build.launches = settle_launches(spec, build.macros, signature);
    return make_kernel_job(device, build, signature, spec.textures);
  };
  return {info, make_job, std::make_shared<KernelFile>(file_of(spec, family, origin))};
}

void require_known_names(const KernelSpec& spec, const Algorithm& algorithm,
                         const KernelContract& contract) {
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
  for (const std::string& texture : spec.textures) {
    if (contains(contract.texture_inputs, texture)) continue;
    throw bad_input(fmt::format("{}: '{}' cannot be a texture; {}", spec.place, texture,
                                contract.texture_inputs.empty()
                                    ? "no array can"
                                    : "choose from " + join(contract.texture_inputs, ", ")));
  }
  const auto has_its_name = [&](const Variant& other) {
    return other.backend == spec.backend() && to_lower(other.name) == to_lower(spec.name);
  };
  if (std::ranges::any_of(algorithm.variants, has_its_name)) {
    throw bad_input(fmt::format("{}: {} has a variant '{}' already; rename the file", spec.place,
                                to_string(spec.backend()), spec.name));
  }
}

}  // namespace

void add_kernel_variants(Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                         std::size_t output_axes, const std::string& origin) {
  Family family{algorithm.parameters, algorithm.contract.value_or(KernelContract()), output_axes,
                count_block_sides(algorithm, specs, output_axes)};
  for (const KernelSpec& spec : specs) {
    for (const auto& [axis, place] : spec.defines) {
      for (const std::string& value : axis.values) add_once(family.define_values[axis.name], value);
    }
  }
  for (const KernelSpec& spec : specs) {
    require_known_names(spec, algorithm, family.contract);
    algorithm.variants.push_back(variant_of(spec, family, origin));
  }
}

std::vector<std::string> common_macros(const Algorithm& algorithm) {
  std::vector<std::string> names = macro_names(algorithm.parameters);
  if (algorithm.contract) std::ranges::copy(algorithm.contract->macros, std::back_inserter(names));
  names.insert(names.end(), kBlockMacros.begin(), kBlockMacros.end());
  return names;
}

Settings problem_macros(const std::vector<Parameter>& parameters, const Problem& problem) {
  return macros_of(parameters, problem.settings()).with(problem.kernel_signature().macros);
}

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
      "kernel define where explain header objective");
  return contains(reserved, setting_of(name));
}

}  // namespace triptych
