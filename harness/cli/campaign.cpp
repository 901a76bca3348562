#include "harness/cli/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>

#include "algorithms/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/io/process.hpp"
#include "harness/measure/forecast.hpp"
#include "harness/measure/startup.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/report.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// Set for the process that takes over after a lost device, so that it does not retry that case.
constexpr const char* kRestarted = "TRIPTYCH_RESTARTED";

struct Step {
  std::size_t plan;
  const Case* subject;
  Row identity;
};

std::string outcome_of(const Case& subject, const Measurement& measurement) {
  if (measurement.status != Status::ok) {
    return join({describe(subject), to_string(measurement.status), measurement.note}, ": ");
  }
  return fmt::format("{}: {}{}", describe(subject),
                     format_time(measurement.stages.at("compute").median_ms),
                     measurement.extrapolated ? ", extrapolated" : "");
}

// The same build on the same machine comes back to the same folder, and so resumes.
Path default_folder(const Plan& plan, const Manifest& manifest) {
  const std::string kind = plan.record.scale.empty() ? "sweep" : plan.record.scale;
  const std::string origin = fingerprint(manifest.build.fingerprint + manifest.machine.fingerprint);
  return Path("runs") / (kind + "-" + origin);
}

// Keeps the points of earlier commands, unless the study has changed since.
void save_study(const Path& folder, const Plan& plan, const std::vector<Row>& identities) {
  const Path definition = study_path(folder, plan.record.name);
  const Path points = points_path(folder, plan.record.name);
  CsvTable index{.columns = identity_columns(result_columns(*plan.algorithm))};
  index.columns.insert(index.columns.begin(), "point");
  if (exists(points) && exists(definition) && read_text(definition) == plan.study_text) {
    index.rows = read_csv(points).rows;
  }
  std::erase_if(index.rows,
                [&](const Row& row) { return contains(plan.points, cell(row, "point")); });
  for (std::size_t i = 0; i < identities.size(); ++i) {
    index.rows.emplace_back(identities[i])["point"] = plan.points[i];
  }
  make_folder(definition.parent_path());
  write_file(points, format_csv(index));
  write_file(definition, plan.study_text);
  if (!plan.published_text.empty()) {
    write_file(published_path(folder, plan.record.name), plan.published_text);
  }
}

class Campaign {
 public:
  // Poses every problem, so that bad input shows before any work.
  Campaign(const Request& request, Measurer& measurer, const std::vector<Plan>& plans)
      : request_(request), measurer_(measurer), plans_(plans) {
    for (std::size_t plan = 0; plan < plans.size(); ++plan) {
      for (const Case& subject : plans[plan].cases)
        steps_.push_back({plan, &subject, identify(subject)});
    }
    warn(measurer.workloads().take_warnings());
    if (steps_.empty()) throw bad_input("no case is left to run on these backends and variants");
  }

  int dry_run() {
    for (const Plan& plan : plans_) tables_.emplace_back(result_columns(*plan.algorithm));
    if (request_.has("json")) {
      print_rows([](const Step& step) { return std::vector{step.identity}; });
    } else {
      for (const Step& step : steps_) fmt::print("{}\n", describe(*step.subject));
    }
    announce(distinct_pending());
    return kExitDone;
  }

  int run() {
    RunFolder folder = open_folder();
    const std::vector<const Step*> pending = distinct_pending();
    if (folder.resumed()) say("Resuming " + folder.path().string() + ".");
    Progress progress(announce(pending));
    share_results(folder);
    for (const Step* step : pending) {
      progress.start(describe(*step->subject));
      const Measurement measurement = measure(*step);
      tables_[step->plan].put(result_rows(step->identity, *step->subject->algorithm, measurement));
      folder.save_table(plans_[step->plan].record.name, tables_[step->plan]);
      measured_.insert(step->identity);
      progress.finish(outcome_of(*step->subject, measurement), measurement.status != Status::ok);
      if (measurement.device_lost) restart();
    }
    share_results(folder);
    return conclude(folder.path());
  }

 private:
  Row identify(const Case& subject) {
    Workloads& workloads = measurer_.workloads();
    for (const auto& [input, array] : workloads.read_files(*subject.algorithm, subject.problem)) {
      const std::string& path = subject.problem.text(input);
      if (!inputs_.contains(path)) inputs_[path] = fingerprint(*array);
    }
    return identity_of(subject, workloads.pose(*subject.algorithm, subject.problem)->settings(),
                       measurer_.devices().get(subject.variant->backend).info().name);
  }

  RunFolder open_folder() {
    const Manifest manifest = describe_this_run(measurer_.devices(), request_.command_line());
    RunFolder folder(request_.has("out") ? Path(request_.flags.text("out"))
                                         : default_folder(plans_.front(), manifest),
                     manifest);
    for (const auto& [path, print] : inputs_) folder.add_input(path, print);
    for (const Plan& plan : plans_) {
      tables_.push_back(folder.add_table(plan.record, result_columns(*plan.algorithm)));
    }
    if (!folder.resumed()) measure_traits(measurer_.devices(), folder.machine());
    folder.save_manifest();
    for (std::size_t plan = 0; plan < plans_.size(); ++plan) {
      folder.save_table(plans_[plan].record.name, tables_[plan]);
      if (plans_[plan].record.scale.empty()) continue;
      std::vector<Row> identities;
      for (const Step& step : steps_) {
        if (step.plan == plan) identities.push_back(step.identity);
      }
      save_study(folder.path(), plans_[plan], identities);
    }
    return folder;
  }

  // Whether these rows answer the step. A case that failed in an earlier command is tried again.
  [[nodiscard]] bool answers(const std::vector<Row>* rows, const Step& step) const {
    if (rows == nullptr) return false;
    const bool may_scale = !plans_[step.plan].effort.linear_axis.empty();
    if (!may_scale && cell(rows->front(), "extrapolated") == "true") return false;
    return cell(rows->front(), "status") != "failed" || measured_.contains(step.identity) ||
           std::getenv(kRestarted) != nullptr;
  }

  // From the step's own table, or else from another study that has the same case.
  [[nodiscard]] const std::vector<Row>* answer_to(const Step& step) const {
    if (const auto* own = tables_[step.plan].find(step.identity); answers(own, step)) return own;
    for (const ResultTable& table : tables_) {
      if (const auto* rows = table.find(step.identity); answers(rows, step)) return rows;
    }
    return nullptr;
  }

  [[nodiscard]] std::vector<const Step*> distinct_pending() const {
    std::vector<const Step*> pending;
    std::set<std::pair<Row, std::string>> seen;
    for (const Step& step : steps_) {
      if (answer_to(step) != nullptr) continue;
      if (seen.emplace(step.identity, plans_[step.plan].effort.linear_axis).second) {
        pending.push_back(&step);
      }
    }
    return pending;
  }

  void share_results(const RunFolder& folder) {
    for (const Step& step : steps_) {
      if (const std::vector<Row>* rows = answer_to(step)) tables_[step.plan].put(*rows);
    }
    for (std::size_t plan = 0; plan < plans_.size(); ++plan) {
      folder.save_table(plans_[plan].record.name, tables_[plan]);
    }
  }

  // Returns each step's expected share of the time.
  std::vector<double> announce(const std::vector<const Step*>& pending) {
    std::vector<double> seconds(pending.size(), 1);
    const bool is_study = !plans_.front().record.scale.empty();
    if (!is_study || pending.empty()) {
      say(counted(pending.size(), "case") + " to measure.");
      return seconds;
    }
    Forecast forecast(measurer_);
    std::ranges::transform(pending, seconds.begin(), [&](const Step* step) {
      return forecast.seconds(*step->subject, plans_[step->plan].effort);
    });
    say(fmt::format("{} to measure, in about {}.", counted(pending.size(), "case"),
                    format_duration(std::accumulate(seconds.begin(), seconds.end(), 0.0))));
    return seconds;
  }

  Measurement measure(const Step& step) {
    Measurement measurement = measurer_.measure(*step.subject, plans_[step.plan].effort);
    if (measurement.status != Status::ok) return measurement;
    if (const std::optional<Timing>& startup = startup_of(step.subject->variant->backend)) {
      measurement.stages["startup"] = *startup;
    }
    return measurement;
  }

  // A GPU in exclusive mode admits no second process, and its other stages still count.
  const std::optional<Timing>& startup_of(Backend backend) {
    const auto [entry, first_time] = startups_.emplace(backend, std::nullopt);
    try {
      if (first_time) entry->second = measure_startup(backend, request_.device());
    } catch (const Error& error) {
      warn(to_string(backend) + " gets no startup time: " + error.what());
    }
    return entry->second;
  }

  [[noreturn]] void restart() const {
    say("The device is lost to this process, so a fresh one goes on.");
    setenv(kRestarted, "1", 1);
    restart_process(request_.words);
  }

  void print_rows(const std::function<std::vector<Row>(const Step&)>& rows_of) const {
    Json all = Json::array();
    for (const Step& step : steps_) {
      const Json rows = rows_json({tables_[step.plan].columns(), rows_of(step)});
      all.insert(all.end(), rows.begin(), rows.end());
    }
    print_json(all);
  }

  [[nodiscard]] int conclude(const Path& folder) const {
    const Report report = write_report({folder}, folder, request_.algorithms);
    const auto rows_of = [&](const Step& step) { return *tables_[step.plan].find(step.identity); };
    if (request_.has("json")) {
      print_rows(rows_of);
    } else {
      fmt::print("{}", report.text);
    }
    warn(report.warnings);
    say(fmt::format("The report is {}, with the CSV files and figures/ beside it.",
                    report.path.string()));

    const auto faults = std::ranges::count_if(steps_, [&](const Step& step) {
      const std::string status = cell(rows_of(step).front(), "status");
      return status == "wrong" || status == "failed";
    });
    if (faults > 0) say(fmt::format("error: {} wrong or failed", counted(faults, "case")));
    return faults > 0 ? kExitWrong : kExitDone;
  }

  const Request& request_;
  Measurer& measurer_;
  const std::vector<Plan>& plans_;
  std::map<std::string, std::string> inputs_;  // fingerprints, by path
  std::vector<Step> steps_;
  std::vector<ResultTable> tables_;  // one for each plan
  std::set<Row> measured_;
  std::map<Backend, std::optional<Timing>> startups_;
};

}  // namespace

std::vector<Flag> campaign_flags() {
  return {{"out", "DIR", "The run's folder, new or to resume [one under runs/]"},
          backends_flag(),
          variants_flag(),
          device_flag(),
          {"dry-run", "", "List the cases, and store nothing"},
          json_flag()};
}

int run_campaign(const Request& request, Measurer& measurer, const std::vector<Plan>& plans) {
  Campaign campaign(request, measurer, plans);
  return request.has("dry-run") ? campaign.dry_run() : campaign.run();
}

}  // namespace triptych
