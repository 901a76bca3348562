#include "harness/runner/tuning_log.hpp"

#include <fmt/core.h>

#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/storing.hpp"
#include "harness/tune/winners.hpp"

namespace triptych {

TuningLog::TuningLog(const Request& request, Measurer& measurer,
                     const std::vector<TuningTask>& tasks, const Shard& shard)
    : request_(request),
      measurer_(measurer),
      manifest_(describe_this_run(measurer.devices(), request.command_line())) {
  manifest_.shard = shard;
  for (const TuningTask& task : tasks) identify(task.usual, measurer, manifest_);
  warn(measurer.workloads().take_warnings());
  if (!request.has("out")) return;

  RunFolder& folder = folder_.emplace(folder_of(shard, request.flags.text("out")), manifest_);
  for (const TuningTask& task : tasks) {
    open_tables(*task.usual.algorithm, folder);
    record_traits(measurer.devices().get(task.usual.variant->backend), folder);
  }
  store_in(folder, [&] {
    folder.save_manifest();
    for (const auto& [algorithm, tables] : tables_) save(tables, folder);
  });
}

Row TuningLog::enter(const TuningTask& task, const Tuning& tuning) {
  const Algorithm& algorithm = *task.usual.algorithm;
  Row winner = winner_row(identify(tuning.usual, measurer_, manifest_), task, tuning);
  winners_[&algorithm].push_back(winner);
  if (!folder_) return winner;

  Tables& tables = tables_.at(&algorithm);
  const std::vector<std::string>& columns = tables.winners.columns();
  const std::string key = case_key(winner, columns);
  tables.candidates.erase_if([&](const Row& row) { return case_key(row, columns) == key; });
  for (const auto& [subject, measurement] : tuning.screened) {
    tables.candidates.put(
        result_rows(identify(subject, measurer_, manifest_), algorithm, measurement));
  }
  tables.winners.put({winner});
  const RunFolder& folder = *folder_;
  store_in(folder, [&] { save(tables, folder); });
  return winner;
}

void TuningLog::conclude() {
  print_winners();
  if (!folder_) return;
  const std::optional<Report> report = finish_run(request_, *folder_, request_.flags.text("out"));
  if (report) announce_report(*report);
}

void TuningLog::open_tables(const Algorithm& algorithm, RunFolder& folder) {
  if (tables_.contains(&algorithm)) return;
  const TableRecord record{.name = algorithm.name + "-tuning",
                           .algorithm = algorithm.name,
                           .commands = {request_.command_line()},
                           .is_tuning = true};
  const Path winners = winners_path(folder.path(), record.name);
  tables_.emplace(&algorithm,
                  Tables{record.name, folder.add_table(record, result_columns(algorithm)),
                         exists(winners) ? ResultTable::read(winners)
                                         : ResultTable(winner_columns(algorithm))});
}

void TuningLog::save(const Tables& tables, const RunFolder& folder) {
  const Path winners = winners_path(folder.path(), tables.name);
  folder.save_table(tables.name, tables.candidates);
  make_folder(winners.parent_path());
  write_file(winners, tables.winners.text());
}

void TuningLog::print_winners() const {
  Json json = Json::array();
  Document document;
  for (const auto& [algorithm, rows] : winners_) {
    append_rows({winner_columns(*algorithm), rows}, json);
    append(describe_winners(rows, *algorithm), document);
  }
  if (request_.has("json")) {
    print_json(json);
  } else {
    fmt::print("{}", to_terminal(document));
  }
}

}  // namespace triptych
