#include "harness/runner/campaign/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "backends/support/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/cli/restart.hpp"
#include "harness/measure/startup.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/ledger.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/campaign/agenda.hpp"
#include "harness/runner/campaign/refiner.hpp"
#include "harness/runner/storing.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

constexpr double kSecondsPerFigure = 0.3;  // of the report

std::string outcome_of(const Case& subject, const Measurement& measurement) {
  if (measurement.status != Status::ok) {
    return join({describe(subject), to_string(measurement.status), measurement.note}, ": ");
  }
  return fmt::format("{}: {}{}{}", describe(subject),
                     format_time(measurement.stages.at("compute").median_ms),
                     measurement.is_throttled() ? ", throttled" : "",
                     measurement.extrapolated ? ", extrapolated" : "");
}

// When the measuring must end, if the report is to be written by the `deadline`.
Deadline before_the_report(const Deadline& deadline, const std::vector<Plan>& plans) {
  constexpr std::size_t kFurtherFigures = 2;  // such as rooflines, for each study
  double seconds = 1;
  for (const Plan& plan : plans) {
    const std::size_t plots = plan.study ? plan.study->plots.size() : 0;
    seconds += kSecondsPerFigure * static_cast<double>(plots + kFurtherFigures);
  }
  // With little time there is little to draw.
  return deadline.earlier_by(std::min(seconds, deadline.seconds_left() / 3));
}

class Campaign {
 public:
  // Poses every problem, so that bad input shows before any work.
  Campaign(const Request& request, Measurer& measurer, std::vector<Plan> plans,
           const Deadline& deadline)
      : request_(request),
        measurer_(measurer),
        plans_(std::move(plans)),
        deadline_(inherited_deadline().value_or(before_the_report(deadline, plans_))) {
    if (std::ranges::all_of(plans_, [](const Plan& plan) { return plan.steps.empty(); })) {
      throw bad_input("no case is left to run on these backends and variants");
    }
    manifest_ = describe_this_run(measurer.devices(), request.command_line());
    for (Plan& plan : plans_) {
      for (Step& step : plan.steps) step.identity = identify(step.subject, measurer, manifest_);
    }
    keep_own_share();
    warn(measurer.workloads().take_warnings());
  }

  int dry_run() {
    std::optional<RunFolder> folder;
    if (exists(manifest_path(own_folder()))) {
      folder.emplace(own_folder(), manifest_, RunFolder::Purpose::look);
    }
    const Ledger ledger = open_ledger(folder ? &*folder : nullptr);
    Json json = Json::array();
    for (const Ledger::Entry& entry : ledger.pending()) {
      const auto columns = identity_columns(ledger.table(entry.plan).columns());
      append_rows({columns, {entry.step.identity}}, json);
      if (!request_.has("json")) fmt::print("{}\n", describe(entry.step.subject));
    }
    if (request_.has("json")) print_json(json);
    Agenda agenda(ledger, plans_, measurer_, deadline_, true);
    announce(ledger, agenda);
    return kExitDone;
  }

  int run() {
    RunFolder folder(own_folder(), manifest_);
    Ledger ledger = open_ledger(&folder);
    // The report also covers what earlier commands have put there.
    const std::size_t other_tables = folder.table_count() - plans_.size();
    deadline_ = deadline_.earlier_by(kSecondsPerFigure * static_cast<double>(other_tables));
    std::vector<Backend> used;
    for (const Ledger::Entry& entry : ledger.pending()) {
      add_once(used, entry.step.subject.variant->backend);
    }
    for (const Backend backend : used) {
      record_traits(measurer_.devices().get(backend), folder);
      startup_of(backend);
    }
    store_in(folder, [&] { save_all(ledger, folder); });

    const std::size_t pending = ledger.pending().size();
    measure_pending(ledger, folder);
    const std::size_t left = ledger.pending().size();
    if (left > 0) {
      say(fmt::format("The --time-limit leaves {} to measure; {}.", counted(left, "case"),
                      left < pending ? "the same command goes on with them"
                                     : "none fits it, so give a longer one"));
    } else if (deadline_.is_set() && !is_restarted()) {  // Or it might lose the device again.
      settle_open_verdicts(ledger, folder);
    }
    store_in(folder, [&] { save_all(ledger, folder); });
    const Ending ending = left > 0 ? Ending::cut_short : Ending::whole;
    return conclude(ledger, finish_run(request_, folder, out(), ending));
  }

 private:
  void measure_pending(Ledger& ledger, const RunFolder& folder) {
    // A probe may be what lost the device.
    Agenda agenda(ledger, plans_, measurer_, deadline_, !is_restarted());
    const std::vector<Ledger::Entry>& entries = agenda.entries();
    Progress progress(announce(ledger, agenda));
    for (const Group& group : agenda.groups()) {
      if (deadline_.seconds_left() <= 0) break;
      const std::vector<Entrant> entrants = agenda.entrants(group);
      if (agenda.lost_device()) restart(request_, deadline_);
      const auto on_turn = [&](std::size_t member, int round) {
        progress.advance(group[member], std::min(1.0, 1.0 * round / Effort::kMinRounds));
        progress.start(describe(entrants[member].subject));
      };
      const auto keep = [&](std::size_t member, const Measurement& measurement) {
        store(entries[group[member]], measurement, ledger, folder);
      };
      const auto on_result = [&](std::size_t member, const Measurement& measurement) {
        keep(member, measurement);
        progress.finish(group[member], outcome_of(entrants[member].subject, measurement),
                        measurement.status != Status::ok);
        if (measurement.device_lost) restart(request_, deadline_);
      };
      sample_in_rounds(measurer_, entrants, deadline_,
                       {.on_turn = on_turn, .on_interim = keep, .on_result = on_result});
    }
    ledger.put_in_order(entries);
  }

  void settle_open_verdicts(Ledger& ledger, RunFolder& folder) {
    Refiner refiner(plans_, ledger, folder.machine());
    while (const auto refinement = refiner.next(deadline_.seconds_left())) {
      say("Still open: " + refinement->claim);
      std::size_t stored = 0;
      const auto on_result = [&](std::size_t side, const Measurement& measurement) {
        const Ledger::Entry& entry = refinement->entries[side];
        say("  " + outcome_of(entry.step.subject, measurement));
        if (measurement.device_lost) restart(request_, deadline_);
        // If a longer run is beyond the device, or fails, the time from the shorter one stands.
        if (measurement.status != Status::ok && measurement.status != Status::wrong) return;
        store(entry, measurement, ledger, folder);
        ++stored;
      };
      sample_in_rounds(measurer_, refinement->entrants, deadline_, {.on_result = on_result});
      if (stored < refinement->entries.size()) refiner.give_up(*refinement);
    }
  }

  void store(const Ledger::Entry& entry, Measurement measurement, Ledger& ledger,
             const RunFolder& folder) {
    if (measurement.status == Status::ok) {
      const std::optional<Timing>& startup = startup_of(entry.step.subject.variant->backend);
      if (startup) measurement.stages["startup"] = *startup;
    }
    ledger.enter(entry, measurement);
    store_in(folder, [&] { folder.save_table(entry.plan.record.name, ledger.table(entry.plan)); });
  }

  void keep_own_share() {
    std::vector<Case> cases;
    for (const Plan& plan : plans_) {
      for (const Step& step : plan.steps) cases.push_back(step.subject);
    }
    const Deal deal(cases, request_.settings, request_.shard());
    manifest_.shard = deal.shard();
    for (Plan& plan : plans_) {
      std::erase_if(plan.steps, [&](const Step& step) { return !deal.is_ours(step.subject); });
    }
  }

  // Without --out, the same request on the same build and machine comes back to the same folder.
  // Shards come to one folder from different machines.
  [[nodiscard]] Path out() const {
    if (request_.has("out")) return request_.flags.text("out");
    const Shard& shard = manifest_.shard;
    const std::string where = shard.count > 1 ? shard.dealt_from + std::to_string(shard.count)
                                              : manifest_.machine.fingerprint;
    const std::string origin =
        fingerprint(manifest_.build.fingerprint + where + to_string(request_.settings));
    const TableRecord& first = plans_.front().record;
    return Path("runs") / ((first.is_study() ? first.scale : first.name) + "-" + origin);
  }

  [[nodiscard]] Path own_folder() const { return folder_of(manifest_.shard, out()); }

  Ledger open_ledger(RunFolder* folder) const {
    std::vector<ResultTable> tables;
    for (const Plan& plan : plans_) {
      const std::vector<std::string> columns = result_columns(*plan.algorithm);
      tables.push_back(folder != nullptr ? folder->add_table(plan.record, columns)
                                         : ResultTable(columns));
    }
    return {plans_, std::move(tables), is_restarted()};
  }

  void save_all(Ledger& ledger, const RunFolder& folder) const {
    ledger.share();
    folder.save_manifest();
    for (const Plan& plan : plans_) {
      folder.save_table(plan.record.name, ledger.table(plan));
      if (plan.record.is_study()) folder.save_study(plan);
    }
  }

  // Returns each pending case's expected share of the time.
  std::vector<double> announce(const Ledger& ledger, Agenda& agenda) const {
    if (const std::size_t kept = ledger.count_answered(); kept > 0) {
      say(fmt::format("Keeping {} from {}; a new --out would measure them again.",
                      counted(kept, "case"), own_folder().string()));
    }
    const std::string cases = counted(agenda.entries().size(), "case");
    const std::optional<std::vector<double>> seconds = agenda.forecast_seconds();
    if (!seconds) {
      say(cases + " to measure.");
      return std::vector<double>(agenda.entries().size(), 1);
    }
    const double total = std::accumulate(seconds->begin(), seconds->end(), 0.0);
    say(fmt::format("{} to measure, in about {}.", cases, format_duration(total)));
    return *seconds;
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

  [[nodiscard]] int conclude(const Ledger& ledger, const std::optional<Report>& report) const {
    Json json = Json::array();
    std::size_t faults = 0;
    for (const Plan& plan : plans_) {
      const std::vector<Row> rows = ledger.rows(plan);
      faults +=
          std::ranges::count_if(rows, [](const Row& row) { return is_fault(cell(row, "status")); });
      append_rows({ledger.table(plan).columns(), rows}, json);
      if (report && !request_.has("json")) fmt::print("{}", report->summaries.at(plan.record.name));
    }
    if (request_.has("json")) print_json(json);
    if (report) announce_report(*report);
    if (faults > 0) say(fmt::format("error: {} wrong or failed", counted(faults, "case")));
    return faults > 0 ? kExitWrong : kExitDone;
  }

  const Request& request_;
  Measurer& measurer_;
  std::vector<Plan> plans_;
  Deadline deadline_;  // of the measuring
  Manifest manifest_;
  std::map<Backend, std::optional<Timing>> startups_;
};

}  // namespace

std::vector<Flag> campaign_flags() {
  return {{"out", "DIR", "The run's folder, new or to resume [one under runs/]"},
          backends_flag(),
          variants_flag(),
          device_flag(),
          shard_flag(),
          samples_flag(),
          {"dry-run", "", "List the cases that are still to measure, and store nothing"},
          json_flag()};
}

int run_campaign(const Request& request, Measurer& measurer, std::vector<Plan> plans,
                 const Deadline& deadline) {
  Campaign campaign(request, measurer, std::move(plans), deadline);
  return request.has("dry-run") ? campaign.dry_run() : campaign.run();
}

}  // namespace triptych
