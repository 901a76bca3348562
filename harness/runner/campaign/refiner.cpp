#include "harness/runner/campaign/refiner.hpp"

#include <algorithm>

#include "harness/report/analysis/claims.hpp"

namespace triptych {
namespace {

constexpr int kMaxSamples = 200;
// Each refinement multiplies Effort::whole_seconds by this, and so lengthens a scaled case's run.
constexpr double kLengthGrowth = 4;

// A run takes longer than its `total`, since it is also checked.
Pace pace_of(const std::vector<Row>& rows, const Case& subject, const Effort& effort) {
  constexpr double kWithChecks = 1.25;
  const Reading total = read_stage(rows, "total");
  const bool has_own_stages = rows.size() > common_stages().size();
  Pace pace{
      .setup_seconds = read_stage(rows, "setup").ms / 1000,
      .run_seconds = total.ms / 1000,
      .needs_run_in_parts = has_own_stages && subject.variant->backend != Backend::cpu,
      .is_surely_whole = !total.extrapolated || total.ms / 1000 <= effort.scaled_from_seconds()};
  pace = after_scaling(pace, subject, effort);
  pace.run_seconds *= kWithChecks;
  return pace;
}

}  // namespace

std::optional<Refinement> Refiner::next(double seconds) {
  std::vector<Refinement> all;
  for (const Plan& plan : plans_) {
    if (plan.study) add_refinements(plan, *plan.study, all);
  }
  std::erase_if(all, [&](const Refinement& refinement) {
    return std::ranges::any_of(refinement.entries, [&](const Ledger::Entry& entry) {
      return given_up_.contains(entry.step.identity);
    });
  });
  const auto cheapest = std::ranges::min_element(all, {}, &Refinement::seconds);
  if (cheapest == all.end() || cheapest->seconds > seconds) return std::nullopt;
  for (std::size_t side = 0; side < cheapest->entries.size(); ++side) {
    efforts_[cheapest->entries[side].step.identity] = cheapest->cases[side].effort;
  }
  return *cheapest;
}

void Refiner::give_up(const Refinement& refinement) {
  for (const Ledger::Entry& entry : refinement.entries) given_up_.insert(entry.step.identity);
}

void Refiner::add_refinements(const Plan& plan, const Study& study,
                              std::vector<Refinement>& all) const {
  Measured run{.machine = machine_};
  std::map<std::string, const Step*> steps;
  for (const Step& step : plan.steps) {
    steps[step.point] = &step;
    if (const std::vector<Row>* rows = ledger_.answer_to({plan, step}))
      run.rows[step.point] = *rows;
  }
  for (const Claim& claim : study.claims) {
    for (const Verdict& verdict : judge(claim, study, run)) {
      for (const auto& [above, below] : verdict.open_pairs) {
        Refinement refinement{.claim = claim.text};
        bool gains = add_case({plan, *steps.at(to_string(above))}, claim.stage, refinement);
        if (below != above)
          gains |= add_case({plan, *steps.at(to_string(below))}, claim.stage, refinement);
        if (gains) all.push_back(std::move(refinement));
      }
    }
  }
}

// A scaled case gets a longer run, and a noisy one more samples. Any other is measured as before,
// so that both cases of a pair are still interleaved.
bool Refiner::add_case(const Ledger::Entry& entry, const std::string& stage,
                       Refinement& refinement) const {
  const std::vector<Row>& rows = *ledger_.answer_to(entry);
  const auto earlier = efforts_.find(entry.step.identity);
  Effort effort = earlier != efforts_.end() ? earlier->second : entry.plan.effort;
  const Reading compute = read_stage(rows, "compute");
  const Reading judged = read_stage(rows, stage == kWholeStage ? "total" : stage);
  const int samples = std::max(effort.samples, static_cast<int>(compute.samples));

  const bool is_noisy = judged.sampling_uncertainty().larger() > kMinUncertainty;
  const bool may_add_samples =
      entry.plan.effort.samples == 0 && stage != "startup" && samples < kMaxSamples;
  if (judged.extrapolated) {
    effort.whole_seconds *= kLengthGrowth;
    effort.samples = entry.plan.effort.samples;
  } else if (is_noisy && may_add_samples) {
    effort.samples = std::clamp(2 * samples, Effort::kMinRounds, kMaxSamples);
  } else {
    effort.samples = samples;
  }

  const Pace pace = pace_of(rows, entry.step.subject, effort);
  refinement.entries.push_back(entry);
  refinement.cases.push_back({entry.step.subject, effort, pace});
  const int rounds = effort.min_rounds(pace.run_seconds);
  const double seconds = pace.trial_seconds + seconds_for_rounds(effort, pace, 0, rounds);
  refinement.seconds += Pace::kMargin * seconds;
  return judged.extrapolated || effort.samples > samples;
}

}  // namespace triptych
