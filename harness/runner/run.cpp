// One problem, solved once and saved.
#include <fmt/format.h>

#include <algorithm>

#include "harness/measure/measure.hpp"
#include "harness/results/rows.hpp"
#include "harness/runner/allowed_knobs.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/runner/variant_choice.hpp"

namespace triptych {
namespace {

void require_one_case(const RunRequest& request) {
  const Scope& scope = request.scope;
  if (scope.backends.size() > 1) throw bad_input("run takes one `backend`; sweep takes lists");
  if (scope.variants.size() > 1) throw bad_input("run takes one `variant`; sweep takes lists");
  if (request.files.compress && request.files.output.empty()) {
    throw bad_input("`compress` needs an `output`");
  }
  if (scope.settings.has("rate") && !request.files.is_empty()) {
    throw bad_input("`rate` only measures; to save a result, give the count that it finds instead");
  }
}

Case case_on(const Variant& variant, const RunRequest& request, Session& session) {
  const Algorithm& algorithm = session.algorithm();
  const Settings settings = session.parsed_settings(algorithm);
  TunedKnobs tuned(session);
  return request.is_untuned ? tuned.case_as_asked(algorithm, variant, settings)
                            : tuned.tuned_case(algorithm, variant, settings);
}

// Reports each iteration as it ends. If the main output has an item for each image of a sequence,
// also reports how many are done.
DeliveryListener follow_progress(const Session& session, std::vector<float>& history) {
  const Algorithm& algorithm = session.algorithm();
  const auto sequence =
      std::ranges::find(algorithm.inputs, InputSpec::Kind::sequence, &InputSpec::kind);
  return [&, sequence, done = std::int64_t{0}](const Delivery& delivery) mutable {
    for (const float value : delivery.history) {
      history.push_back(value);
      session.tell(events::Iteration{history.size(), delivery.output, value});
    }
    if (sequence == algorithm.inputs.end() || delivery.output != algorithm.outputs.front()) return;
    done += delivery.items;
    session.tell(events::ItemsDone{sequence->name, done, delivery.total_items});
  };
}

RunResult solve_on(const Variant& variant, const RunRequest& request, Session& session) {
  Worker& worker = session.worker();
  const Effort effort = request.sampling.effort(0);
  worker.allow_direct_uploads(effort.is_single_run() &&
                              allows_direct_uploads(variant, request.scope.settings));
  RunResult result{case_on(variant, request, session)};
  if (variant.file != nullptr && broken_constraint(result.subject, worker) != nullptr)
    throw nothing_allowed(variant);
  const PosedProblem problem = session.pose(result.subject);
  for (const std::string& finding : problem.findings) session.remark(finding);
  result.settings = problem.settings;
  worker.open_outputs(result.subject, request.files, follow_progress(session, result.history));

  const std::string device = worker.info(variant.backend).name;
  session.remark(fmt::format("Running {} on {}.", label_of(variant), device));
  session.explain_device(variant.backend);
  result.measurement = measure(worker, result.subject, effort);
  session.explain_result(result.subject, result.measurement);
  if (result.measurement.status == Status::ok) {
    worker.commit_outputs();
    result.measurement.stages["startup"] = summarize({worker.device(variant.backend).open_ms});
  }
  const Row identity = identity_of(result.subject, result.settings, device);
  result.rows = {result_columns(session.algorithm()),
                 result_rows(identity, session.algorithm(), result.measurement)};
  return result;
}

}  // namespace

RunResult Runner::run(const RunRequest& request) const {
  require_one_case(request);
  Session session(algorithms_, options_, request.scope, Rivals::left_out);
  VariantChoice choice(session);
  RunResult result = solve_on(choice.first(), request, session);
  while (result.measurement.status == Status::unsupported) {
    const Variant* next = choice.next();
    if (next == nullptr) break;
    session.remark(choice_goes_on(*result.subject.variant, result.measurement.note, *next));
    result = solve_on(*next, request, session);
  }
  for (const std::string& warning : result.measurement.warnings) session.warn(warning);
  return result;
}

}  // namespace triptych
