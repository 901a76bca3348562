#include "harness/runner/campaign/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/campaign/refiner.hpp"
#include "harness/runner/storing.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

constexpr double kSecondsPerFigure = 0.4;  // to draw one figure of the report, at both sizes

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

// Compiling beside the measuring would disturb the stages that the host's clock times.
void compile_first(const std::vector<PendingCase>& cases, Executor& executor) {
  for (const PendingCase& pending : cases) executor.compile_ahead({&pending.subject, 1});
  executor.finish_compiling();
}

}  // namespace

Campaign::Campaign(Session& session, Storage storage, std::vector<Plan> plans,
                   const Deadline& deadline)
    : session_(session),
      storage_(std::move(storage)),
      plans_(std::move(plans)),
      deadline_(before_the_report(deadline, plans_)) {
  if (std::ranges::all_of(plans_, [](const Plan& plan) { return plan.steps.empty(); })) {
    throw bad_input("no case is left to run on these backends and variants");
  }
  manifest_ = session.describe_run(storage_.command);
  for (Plan& plan : plans_) {
    for (Step& step : plan.steps) {
      session.pose(step.subject);
      step.identity = identify(step.subject, session.worker(), manifest_);
    }
  }
  keep_own_share();
}

CampaignResult Campaign::run() {
  RunFolder folder(own_folder(), manifest_);
  Ledger ledger = open_ledger(&folder);
  // The report also covers what earlier requests have stored in the folder.
  const std::size_t other_tables = folder.table_count() - plans_.size();
  deadline_ = deadline_.earlier_by(kSecondsPerFigure * static_cast<double>(other_tables));
  measure_devices(ledger, folder);
  store_in(folder, [&] { save_all(ledger, folder); });

  const std::size_t pending = ledger.pending().size();
  measure_pending(ledger, folder);
  const std::size_t left = ledger.pending().size();
  if (left > 0) {
    session_.remark(fmt::format("The `time-limit` leaves {} to measure; {}.", counted(left, "case"),
                                left < pending ? "the same command goes on with them"
                                               : "none fits it, so give a longer one"));
  } else if (deadline_.is_set()) {
    settle_open_verdicts(ledger, folder);
  }
  store_in(folder, [&] { save_all(ledger, folder); });
  const Ending ending = left > 0 ? Ending::cut_short : Ending::whole;
  return result_of(ledger, finish_run(session_, folder, out(), ending));
}

CampaignResult Campaign::dry_run() {
  std::optional<RunFolder> folder;
  if (exists(manifest_path(own_folder())))
    folder.emplace(own_folder(), manifest_, RunFolder::Purpose::look);
  const Ledger ledger = open_ledger(folder ? &*folder : nullptr);
  Agenda agenda(ledger, plans_, session_.worker(), deadline_);
  announce(ledger, agenda);

  CampaignResult result{.folder = out()};
  for (const Plan& plan : plans_) {
    CsvTable table{identity_columns(ledger.table(plan).columns())};
    for (const Ledger::Entry& entry : agenda.entries()) {
      if (&entry.plan != &plan) continue;
      table.rows.push_back(entry.step.identity);
      result.pending.push_back(entry.step.subject);
    }
    result.tables.emplace_back(plan.record.name, std::move(table));
  }
  return result;
}

void Campaign::keep_own_share() {
  std::vector<Case> cases;
  for (const Plan& plan : plans_) {
    for (const Step& step : plan.steps) cases.push_back(step.subject);
  }
  const ShardAssignment assignment(cases, session_.scope().settings, storage_.shard);
  manifest_.shard = assignment.shard();
  for (Plan& plan : plans_) {
    std::erase_if(plan.steps, [&](const Step& step) { return !assignment.is_ours(step.subject); });
  }
}

// The default folder is named after the request, build and machine, so a repeated request resumes.
// For shards the name leaves out the machine, so that they all share one folder.
Path Campaign::out() const {
  if (storage_.out) return *storage_.out;
  const Shard& shard = manifest_.shard;
  const std::string where = shard.count > 1 ? shard.dealt_from + std::to_string(shard.count)
                                            : manifest_.machine.fingerprint;
  std::string asked = to_string(session_.scope().settings);
  for (const Plan& plan : plans_) asked += plan.record.kernels;
  const std::string origin = fingerprint(manifest_.build.fingerprint + where + asked);
  const TableRecord& first = plans_.front().record;
  return Path("runs") / ((first.is_study() ? first.scale : first.name) + "-" + origin);
}

Path Campaign::own_folder() const {
  return folder_of(manifest_.shard, out());
}

Ledger Campaign::open_ledger(RunFolder* folder) const {
  std::vector<ResultTable> tables;
  for (const Plan& plan : plans_) {
    const std::vector<std::string> columns = result_columns(*plan.algorithm);
    tables.push_back(folder != nullptr ? folder->add_table(plan.record, columns)
                                       : ResultTable(columns));
  }
  return {plans_, std::move(tables)};
}

void Campaign::measure_devices(const Ledger& ledger, RunFolder& folder) {
  std::vector<Backend> used;
  for (const Ledger::Entry& entry : ledger.pending())
    add_once(used, entry.step.subject.variant->backend);
  for (const Backend backend : used) {
    record_traits(session_, backend, folder);
    startup_of(backend);
  }
}

// Returns each pending case's expected share of the time.
std::vector<double> Campaign::announce(const Ledger& ledger, Agenda& agenda) const {
  if (const std::size_t kept = ledger.count_answered(); kept > 0) {
    session_.remark(fmt::format("Keeping {} from {}; a new `out` would measure them again.",
                                counted(kept, "case"), own_folder().string()));
  }
  const std::string cases = counted(agenda.entries().size(), "case");
  const std::optional<std::vector<double>> seconds = agenda.forecast_seconds();
  if (!seconds) {
    session_.remark(cases + " to measure.");
    return std::vector<double>(agenda.entries().size(), 1);
  }
  const double total = std::accumulate(seconds->begin(), seconds->end(), 0.0);
  session_.remark(fmt::format("{} to measure, in about {}.", cases, format_duration(total)));
  return *seconds;
}

void Campaign::measure_pending(Ledger& ledger, const RunFolder& folder) {
  Agenda agenda(ledger, plans_, session_.worker(), deadline_);
  const std::vector<Ledger::Entry>& entries = agenda.entries();
  session_.tell(events::Planned{announce(ledger, agenda)});
  for (const Group& group : agenda.groups()) {
    if (deadline_.seconds_left() <= 0) break;
    const std::vector<PendingCase> cases = agenda.cases(group);
    compile_first(cases, session_.worker());
    const auto on_turn = [&](std::size_t member, int round) {
      const double share_done = std::min(1.0, 1.0 * round / Effort::kMinRounds);
      session_.tell(
          events::StepStarted{group[member], share_done, describe(cases[member].subject)});
    };
    const auto keep = [&](std::size_t member, const Measurement& measurement) {
      store(entries[group[member]], measurement, ledger, folder);
    };
    const auto on_result = [&](std::size_t member, const Measurement& measurement) {
      keep(member, measurement);
      session_.explain_result(cases[member].subject, measurement);
      session_.tell(events::StepFinished{group[member],
                                         outcome_of(cases[member].subject, measurement),
                                         measurement.status != Status::ok});
    };
    sample_in_rounds(session_.worker(), cases, deadline_,
                     {.on_turn = on_turn, .on_interim = keep, .on_result = on_result});
  }
  ledger.put_in_order(entries);
}

void Campaign::settle_open_verdicts(Ledger& ledger, RunFolder& folder) {
  Refiner refiner(plans_, ledger, folder.machine());
  while (const auto refinement = refiner.next(deadline_.seconds_left())) {
    session_.remark("Still open: " + refinement->claim);
    std::size_t stored = 0;
    const auto on_result = [&](std::size_t side, const Measurement& measurement) {
      const Ledger::Entry& entry = refinement->entries[side];
      session_.remark("  " + outcome_of(entry.step.subject, measurement));
      // If the longer run is unsupported or fails, keep the time from the shorter one.
      if (measurement.status != Status::ok && measurement.status != Status::wrong) return;
      store(entry, measurement, ledger, folder);
      ++stored;
    };
    sample_in_rounds(session_.worker(), refinement->cases, deadline_, {.on_result = on_result});
    if (stored < refinement->entries.size()) refiner.give_up(*refinement);
  }
}

void Campaign::store(const Ledger::Entry& entry, Measurement measurement, Ledger& ledger,
                     const RunFolder& folder) {
  if (measurement.status == Status::ok) {
    const std::optional<Timing>& startup = startup_of(entry.step.subject.variant->backend);
    if (startup) measurement.stages["startup"] = *startup;
  }
  ledger.enter(entry, measurement);
  store_in(folder, [&] { folder.save_table(entry.plan.record.name, ledger.table(entry.plan)); });
}

void Campaign::save_all(Ledger& ledger, const RunFolder& folder) const {
  ledger.share();
  for (const Plan& plan : plans_) folder.save_kernels(*plan.algorithm);
  folder.save_manifest();
  for (const Plan& plan : plans_) {
    folder.save_table(plan.record.name, ledger.table(plan));
    if (plan.record.is_study()) folder.save_study(plan);
  }
}

// A failure is only a warning: a GPU in exclusive mode refuses the second process that this needs,
// but the other stages can still be measured.
const std::optional<Timing>& Campaign::startup_of(Backend backend) {
  const auto [entry, first_time] = startups_.emplace(backend, std::nullopt);
  try {
    if (first_time) entry->second = session_.worker().measure_startup(backend);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled) throw;
    session_.warn(to_string(backend) + " gets no startup time: " + error.what());
  }
  return entry->second;
}

CampaignResult Campaign::result_of(const Ledger& ledger, std::optional<Report> report) const {
  CampaignResult result{.folder = out(), .report = std::move(report)};
  for (const Plan& plan : plans_) {
    CsvTable table{ledger.table(plan).columns(), ledger.rows(plan)};
    result.faults += std::ranges::count_if(
        table.rows, [](const Row& row) { return is_fault(cell(row, "status")); });
    result.tables.emplace_back(plan.record.name, std::move(table));
  }
  return result;
}

}  // namespace triptych
