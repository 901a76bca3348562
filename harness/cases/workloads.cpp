#include "harness/cases/workloads.hpp"

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Cases come problem by problem, so only a few checks are ever wanted again.
constexpr std::size_t kMaxChecks = 64;

// A mask stays as it is, since a kernel may count on its 0 and 1.
void halve(const std::string& input, Inputs& inputs) {
  const auto is_bit = [](double value) { return value == 0 || value == 1; };
  if (inputs.arrays.contains(input)) {
    if (std::ranges::all_of(inputs.values(input), is_bit)) return;
    Array halved(inputs.layout(input), inputs.values(input));
    for (float& value : halved.values()) value /= 2;
    inputs.arrays[input] = std::make_shared<Array>(std::move(halved));
    return;
  }
  NumberTable halved = *inputs.tables.at(input);
  if (std::ranges::all_of(halved.values, is_bit)) return;
  for (double& value : halved.values) value /= 2;
  inputs.tables[input] = std::make_shared<NumberTable>(std::move(halved));
}

Settings with_next_seed(Settings given, const Settings& resolved) {
  const std::string seed = seed_parameter().name;
  if (resolved.has(seed))
    given.set(seed, std::to_string(static_cast<std::uint32_t>(resolved.integer(seed) + 1)));
  return given;
}

}  // namespace

std::shared_ptr<const Workload> stand_in_for(const Algorithm& algorithm, const Problem& problem) {
  Workload workload{.problem = problem.make_stand_in()};
  if (workload.problem == nullptr) return nullptr;
  for (const InputSpec& input : algorithm.inputs) {
    if (input.synthesized_from.empty()) continue;
    workload.inputs.arrays[input.name] =
        std::make_shared<Array>(workload.problem->synthesize(input.name));
  }
  workload.check = workload.problem->make_check(workload.inputs);
  return std::make_shared<Workload>(std::move(workload));
}

std::shared_ptr<const Problem> Workloads::pose(const Algorithm& algorithm, const Settings& given) {
  if (last_.algorithm == &algorithm && last_.given == given) return last_.problem;
  std::shared_ptr<const Problem> problem = algorithm.pose(given, files_.read(algorithm, given));
  last_ = {&algorithm, given, problem};
  return problem;
}

Inputs Workloads::inputs_of(const Algorithm& algorithm, const Settings& given,
                            const Problem& problem) {
  Inputs inputs = files_.read(algorithm, given);
  for (const InputSpec& input : algorithm.inputs) {
    if (given.has(input.name) || input.synthesized_from.empty()) continue;
    const Settings recipe = problem.settings().only(input.synthesized_from);
    inputs.arrays[input.name] =
        synthetic_.hold(input.name, algorithm.name + " " + to_string(recipe),
                        [&] { return problem.synthesize(input.name); });
  }
  return inputs;
}

Workload Workloads::load(const Algorithm& algorithm, const Settings& given) {
  Workload workload{.problem = pose(algorithm, given)};
  const Problem& problem = *workload.problem;
  workload.inputs = inputs_of(algorithm, given, problem);

  const std::string key = algorithm.name + " " + to_string(problem.settings());
  if (!checks_.contains(key)) {
    if (checks_.size() == kMaxChecks) checks_.clear();
    checks_[key] = {problem.make_check(workload.inputs), stand_in_for(algorithm, problem)};
  }
  workload.check = checks_.at(key).own;
  workload.stand_in = checks_.at(key).stand_in;
  return workload;
}

Workload Workloads::load_for_kernel_file(const Algorithm& algorithm, const Settings& given) {
  const std::string key = algorithm.definition + to_string(given);
  if (for_kernel_files_.contains(key)) return for_kernel_files_.at(key);
  if (for_kernel_files_.size() == kMaxChecks || available_host_memory() < total_host_memory() / 2)
    for_kernel_files_.clear();
  Workload workload = load_by_contract(algorithm, given, Values::as_given);
  const Settings reseeded = with_next_seed(given, workload.problem->settings());
  workload.twin = std::make_shared<Workload>(
      within(kTwinInputs, [&] { return load_by_contract(algorithm, reseeded, Values::other); }));
  return for_kernel_files_[key] = workload;
}

Workload Workloads::load_by_contract(const Algorithm& algorithm, const Settings& given,
                                     Values values) {
  Workload workload{.problem = pose(algorithm, given)};
  const KernelSignature signature = workload.problem->kernel_signature();
  if (!signature.why_unsupported.empty()) throw unsupported(signature.why_unsupported);
  workload.inputs = inputs_of(algorithm, given, *workload.problem);
  if (signature.add_tables) signature.add_tables(workload.inputs);
  for (const KernelArray& array : signature.arrays) {
    if (values == Values::other && array.is_halved) halve(array.name, workload.inputs);
  }
  if (values == Values::as_given || signature.has_reference)
    workload.check = workload.problem->make_check(workload.inputs);
  return workload;
}

}  // namespace triptych
