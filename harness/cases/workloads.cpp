#include "harness/cases/workloads.hpp"

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Cases come problem by problem, so only a few checks are ever wanted again.
constexpr std::size_t kMaxChecks = 64;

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

}  // namespace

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

}  // namespace triptych
