// Runner::reproduce(): plans and measures the cases of studies.
#include <algorithm>

#include "harness/kernels/definition.hpp"
#include "harness/runner/campaign/campaign.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/studies/parser/study_file.hpp"
#include "harness/studies/published.hpp"

namespace triptych {
namespace {

Effort effort_for(const Study& study, const ReproduceRequest& request) {
  const bool full = study.scale == "full";
  // A case shorter than this is never scaled, however small the budget.
  const double whole_seconds = full ? 10 : 0.25;
  Effort effort = request.sampling.effort(full ? ReproduceRequest::kFullBudgetSeconds
                                               : ReproduceRequest::kQuickBudgetSeconds);
  if (!request.is_exact) effort.linear_axes = study.linear_axes;
  effort.whole_seconds = std::max(whole_seconds, effort.budget_seconds);
  return effort;
}

std::vector<StudyFile> chosen_files(const std::vector<std::string>& studies,
                                    const std::vector<Algorithm>& algorithms) {
  std::vector<StudyFile> files;
  if (studies.empty()) {
    files = built_in_studies(algorithms);
    if (files.empty())
      throw bad_input("no built-in study is of this program's algorithms; name a .toml file");
  }
  for (const std::string& study : studies) {
    const StudyFile file = find_study(study);
    if (std::ranges::count(files, file.name, &StudyFile::name) > 0) {
      throw bad_input("two studies are named " + file.name + ", and would share one table");
    }
    files.push_back(file);
  }
  return files;
}

Plan plan_study(const StudyFile& file, const ReproduceRequest& request, const Session& session,
                TunedKnobs& tuned) {
  const Study study = parse_study(file, request.scale, session.all_algorithms());
  const Algorithm& algorithm = *study.algorithm;
  const Settings common = session.parsed_settings(algorithm);
  Plan plan{.record = {study.name,
                       algorithm.name,
                       study.scale,
                       to_string(common),
                       {request.storage.command},
                       false,
                       hash_of_definition(algorithm.definition)},
            .algorithm = &algorithm,
            .effort = effort_for(study, request),
            .study = study,
            .study_text = file.text,
            .published_text = read_published(file, study)};

  // The report needs the published figures and the full-scale study, so validate both now.
  within(study.published_file, [&] { return Published(plan.published_text, algorithm); });
  if (!study.published_file.empty()) parse_study(file, "full", session.all_algorithms());

  for (const Settings& point : study.points()) {
    const Series& series = study.series_of(point);
    const Variant* variant = find_variant(algorithm, series.backend, series.variant);
    if (variant == nullptr || !session.selection().includes(*variant)) continue;
    const Case subject =
        tuned.case_as_asked(algorithm, *variant, common.with(study.settings_at(point)));
    plan.steps.push_back({.subject = subject, .point = to_string(point)});
  }
  return plan;
}

// Studies share the rows of equal cases, which know a kernel only by its name.
void require_one_kernel_per_name(const std::vector<Plan>& plans) {
  std::map<std::string, std::string> hashes;
  for (const Plan& plan : plans) {
    for (const Variant& variant : plan.algorithm->variants) {
      if (variant.file == nullptr) continue;
      const std::string name = plan.algorithm->name + " " + label_of(variant);
      if (hashes.emplace(name, variant.file->hash).first->second == variant.file->hash) continue;
      throw bad_input("two studies have different kernels named " + name + "; rename one");
    }
  }
}

}  // namespace

CampaignResult Runner::reproduce(const ReproduceRequest& request) const {
  const Deadline deadline =
      request.time_limit_seconds ? Deadline(*request.time_limit_seconds) : Deadline();
  if (request.scale != "quick" && request.scale != "full") {
    throw bad_input("`scale`: '" + request.scale + "' is not one of quick, full");
  }
  const std::vector<StudyFile> files = chosen_files(request.studies, algorithms_);
  Session session(algorithms_, options_, request.scope);
  TunedKnobs tuned(session);
  std::vector<Plan> plans;
  for (const StudyFile& file : files) plans.push_back(plan_study(file, request, session, tuned));
  require_one_kernel_per_name(plans);
  session.explain_selection();
  Campaign campaign(session, request.storage, std::move(plans), deadline);
  return request.is_dry_run ? campaign.dry_run() : campaign.run();
}

}  // namespace triptych
