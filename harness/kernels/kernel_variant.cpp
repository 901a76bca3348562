#include "harness/kernels/kernel_variant.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/kernels/knobs.hpp"
#include "harness/kernels/run/job.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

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
      .source = spec.source, .macros = values.with(block_macros(values)), .flags = spec.flags};
  if (values.has(kBlockKnob)) {
    build.block = values.extent(kBlockKnob);
    require_block(build.block, device);
  }
  if (values.has("threads")) build.cpu_threads = static_cast<int>(values.integer("threads"));
  build.macros.erase(kBlockKnob);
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

KernelFile file_of(const KernelSpec& spec, const KernelContract& contract,
                   const std::string& origin) {
  const std::vector<std::string> parts{origin, spec.source->contents_hash(), join(spec.flags, " "),
                                       join(spec.textures, " ")};
  KernelFile file{.hash = long_fingerprint(join(parts, "\n")).substr(0, 12),
                  .examples = contract.examples};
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

Variant variant_of(const KernelSpec& spec, const Algorithm& algorithm, const KernelKnobs& all_knobs,
                   const std::string& origin) {
  const KernelContract contract = algorithm.contract.value_or(KernelContract());
  const bool filters = !spec.textures.empty() && spec.backend() != Backend::cpu;
  VariantInfo info{.name = spec.name,
                   .summary = spec.source->path(),
                   .knobs = all_knobs.of(spec),
                   .tolerance = filters ? contract.texture_tolerance : contract.tolerance,
                   .backend = spec.backend()};
  for (const Expression& rule : spec.where)
    info.constraints.push_back(constraint_of(rule, info.knobs));

  const auto make_job = [spec, info, parameters = algorithm.parameters](
                            const Problem& problem, Device& device, const Settings& knobs) {
    const Settings values = problem_macros(parameters, problem).with(knobs);
    info.require_constraints(values);
    const KernelSignature signature = problem.kernel_signature();
    Build build = start_build(spec, values, device.info());
    build.launches = settle_launches(spec, build.macros, signature);
    return make_kernel_job(device, build, signature, spec.textures);
  };
  return {info, make_job, std::make_shared<KernelFile>(file_of(spec, contract, origin))};
}

}  // namespace

void add_kernel_variants(Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                         std::size_t output_axes, const std::string& origin) {
  const KernelKnobs knobs(algorithm, specs, output_axes);
  for (const KernelSpec& spec : specs)
    algorithm.variants.push_back(variant_of(spec, algorithm, knobs, origin));
}

Settings problem_macros(const std::vector<Parameter>& parameters, const Problem& problem) {
  return macros_of(parameters, problem.settings()).with(problem.kernel_signature().macros);
}

}  // namespace triptych
