#include "harness/cli/commands.hpp"
#include "harness/runner/campaign/campaign.hpp"
#include "harness/runner/selection.hpp"

namespace triptych {
namespace {

int sweep(const Request& request) {
  const Algorithm& algorithm = *request.algorithm;
  const Effort effort = request.effort(2);
  Measurer measurer(request.device());
  const Selection selection(request, {&algorithm}, measurer.devices());
  Plan plan{.record = {.name = algorithm.name,
                       .algorithm = algorithm.name,
                       .commands = {request.command_line()}},
            .algorithm = &algorithm,
            .effort = effort};
  for (const Case& subject : sweep_cases(request, algorithm, selection, measurer)) {
    plan.steps.push_back({subject});
  }
  selection.explain();
  return run_campaign(request, measurer, {plan}, Deadline());
}

}  // namespace

Command sweep_command() {
  std::vector<Flag> flags = campaign_flags();
  flags.push_back(budget_flag("2"));
  return {.name = "sweep",
          .summary = "Measure every combination of lists of settings",
          .operands = {kAlgorithmOperand, "One of those that `triptych list` shows", 1, 1},
          .takes = Command::Takes::lists,
          .flags = flags,
          .run = sweep};
}

}  // namespace triptych
