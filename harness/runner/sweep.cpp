// Every combination of lists of settings.
#include <algorithm>
#include <set>

#include "harness/kernels/definition.hpp"
#include "harness/measure/measure.hpp"
#include "harness/runner/allowed_knobs.hpp"
#include "harness/runner/campaign/campaign.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

// None if the case breaks a constraint. Tuned knobs stand for all of a kernel file's defines.
std::vector<Case> cases_at(const Settings& settings, const Case& subject, Session& session) {
  if (const Constraint* broken = broken_constraint(subject, session.worker())) {
    session.warn("leaving out the cases of " + label_of(*subject.variant) +
                 " that break the rule that " + broken->rule);
    return {};
  }
  const bool is_tuned = without_tuned(*subject.algorithm, settings) != settings;
  return is_tuned ? std::vector{subject} : with_swept_knobs(subject, settings, session.worker());
}

// The cases for every selected variant. `base` supplies the settings that have no list. A knob is
// ignored for variants that lack it, and values that break a variant's constraint are left out.
std::vector<Case> sweep_cases(Session& session, const Algorithm& algorithm,
                              const Settings& base = {}) {
  TunedKnobs tuned(session);
  std::vector<Case> cases;
  std::set<std::string> seen;
  for (const Settings& settings : combinations(session.listed_axes(case_parameters(algorithm)))) {
    for (const Variant& variant : algorithm.variants) {
      if (!session.selection().includes(variant)) continue;
      for (Case& subject : cases_at(
               settings, tuned.case_as_asked(algorithm, variant, base.with(settings)), session)) {
        if (seen.insert(describe(subject)).second) cases.push_back(std::move(subject));
      }
    }
  }
  for (const Variant& variant : algorithm.variants) {
    const bool is_asked_for = variant.file != nullptr && session.selection().includes(variant);
    if (is_asked_for && std::ranges::count(cases, &variant, &Case::variant) == 0)
      throw nothing_allowed(variant);
  }
  return cases;
}

// The algorithm's benchmark settings, or none if the scope describes a problem of its own.
Settings benchmark_problem(const Algorithm& algorithm, const Scope& scope) {
  Settings own = scope.settings.only(names_of(algorithm.parameters));
  own.erase(seed_parameter().name);
  if (!own.values().empty()) return {};
  return parse_settings(algorithm.parameters, algorithm.benchmark);
}

}  // namespace

CampaignResult Runner::sweep(const SweepRequest& request) const {
  Session session(algorithms_, options_, request.scope);
  const Algorithm& algorithm = session.algorithm();
  Plan plan{.record = {.name = algorithm.name,
                       .algorithm = algorithm.name,
                       .commands = {request.storage.command},
                       .kernels = hash_of_definition(algorithm.definition)},
            .algorithm = &algorithm,
            .effort = request.sampling.effort(SweepRequest::kUsualBudgetSeconds)};
  for (const Case& subject : sweep_cases(session, algorithm)) plan.steps.push_back({subject});
  session.explain_selection();
  Campaign campaign(session, request.storage, {plan}, Deadline());
  return request.is_dry_run ? campaign.dry_run() : campaign.run();
}

Benchmarks Runner::plan_benchmarks(const Scope& scope) const {
  const auto session = std::make_shared<Session>(algorithms_, options_, scope);
  session->explain_selection();
  Benchmarks benchmarks;
  for (const Algorithm* algorithm : session->algorithms()) {
    for (const Case& subject :
         sweep_cases(*session, *algorithm, benchmark_problem(*algorithm, scope))) {
      session->pose(subject);  // Reports bad input before any work.
      benchmarks.cases.push_back(subject);
    }
  }
  benchmarks.measure = [session](const Case& subject, const Effort& effort) {
    return measure(session->worker(), subject, effort);
  };
  benchmarks.device = [session](Backend backend) { return session->worker().device(backend); };
  return benchmarks;
}

}  // namespace triptych
