// Every combination of lists of settings.
#include <algorithm>
#include <set>

#include "harness/measure/measure.hpp"
#include "harness/runner/campaign/campaign.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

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
      const Case subject = tuned.case_as_asked(algorithm, variant, base.with(settings));
      if (const Constraint* broken = variant.broken_constraint(subject.knobs)) {
        session.warn("leaving out the cases of " + label_of(variant) +
                     " that break the rule that " + broken->rule);
      } else if (seen.insert(describe(subject)).second) {
        cases.push_back(subject);
      }
    }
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
                       .commands = {request.storage.command}},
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
