#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/runner/campaign/campaign.hpp"
#include "harness/runner/selection.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/studies/parser/study_file.hpp"
#include "harness/studies/published.hpp"

namespace triptych {
namespace {

struct ScaleDefaults {
  double budget_seconds;
  double whole_seconds;  // A shorter case is not scaled, however small the budget.
};

constexpr ScaleDefaults kQuick{.budget_seconds = 0.1, .whole_seconds = 0.25};
constexpr ScaleDefaults kFull{.budget_seconds = 10, .whole_seconds = 10};

Effort effort_for(const Study& study, const Request& request) {
  const ScaleDefaults& usual = study.scale == "full" ? kFull : kQuick;
  Effort effort = request.effort(usual.budget_seconds);
  if (!request.has("exact")) effort.linear_axes = study.linear_axes;
  effort.whole_seconds = std::max(usual.whole_seconds, effort.budget_seconds);
  return effort;
}

Deadline deadline_of(const Request& request) {
  if (!request.has("time-limit")) return Deadline();
  return Deadline(request.number({.name = "time-limit", .range = {1, 1e7}}, 0));
}

std::string scale_of(const Request& request) {
  const Parameter scale{
      .name = "scale", .type = Parameter::Type::choice, .choices = {"quick", "full"}};
  return request.has("scale") ? scale.parse(request.flags.text("scale")) : "quick";
}

std::vector<StudyFile> chosen_files(const Request& request) {
  if (request.operands.empty()) return built_in_studies();
  std::vector<StudyFile> files;
  for (const std::string& operand : request.operands) {
    const StudyFile file = find_study(operand);
    if (std::ranges::count(files, file.name, &StudyFile::name) > 0) {
      throw bad_input("two studies are named " + file.name + ", and would share one table");
    }
    files.push_back(file);
  }
  return files;
}

Plan plan_study(const Request& request, const StudyFile& file, const Selection& selection,
                Recall& recall) {
  const Study study = parse_study(file, scale_of(request), request.algorithms);
  const Algorithm& algorithm = *study.algorithm;
  const Settings common = parsed_settings(request, algorithm);
  Plan plan{.record = {study.name,
                       algorithm.name,
                       study.scale,
                       to_string(common),
                       {request.command_line()}},
            .algorithm = &algorithm,
            .effort = effort_for(study, request),
            .study = study,
            .study_text = file.text,
            .published_text = read_published(file, study)};

  // The report will need these, and should not be the first to find fault with them.
  within(study.published_file, [&] { return Published(plan.published_text, algorithm); });
  if (!study.published_file.empty()) parse_study(file, "full", request.algorithms);

  for (const Settings& point : study.points()) {
    const Series& series = study.series_of(point);
    const Variant* variant = find_variant(algorithm, series.backend, series.variant);
    if (variant == nullptr || !selection.includes(*variant)) continue;
    const Case subject =
        recall.as_asked(algorithm, *variant, common.with(study.settings_at(point)));
    plan.steps.push_back({.subject = subject, .point = to_string(point)});
  }
  return plan;
}

int reproduce(const Request& request) {
  const Deadline deadline = deadline_of(request);
  const std::vector<StudyFile> files = chosen_files(request);
  Measurer measurer(request.device());
  const Selection selection(request, request.chosen_algorithms(), measurer.devices());
  Recall recall(measurer);
  std::vector<Plan> plans;
  plans.reserve(files.size());
  for (const StudyFile& file : files) plans.push_back(plan_study(request, file, selection, recall));
  selection.explain();
  return run_campaign(request, measurer, std::move(plans), deadline);
}

}  // namespace

Command reproduce_command() {
  std::vector<Flag> flags = campaign_flags();
  flags.push_back({"scale", "quick|full", "Small sizes, or the publications' own [quick]"});
  flags.push_back(budget_flag(format_number(kQuick.budget_seconds) + " at quick scale, " +
                              format_number(kFull.budget_seconds) + " at full"));
  flags.push_back({"time-limit", "SECONDS",
                   "End within this time, and spend what is left on the verdicts that are open"});
  flags.push_back({"exact", "", "Run every case at its full length, however long that takes"});
  return {.name = "reproduce",
          .summary = "Measure the publications' tables, or a study of your own",
          .operands = {"STUDY", "Names from `triptych list`, or .toml files [all]", 0, kAnyNumber},
          .takes = Command::Takes::common,
          .flags = flags,
          .run = reproduce};
}

}  // namespace triptych
