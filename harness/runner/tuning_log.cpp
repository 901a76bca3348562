#include "harness/runner/tuning_log.hpp"

#include <fmt/core.h>

#include "harness/kernels/definition.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/storing.hpp"
#include "harness/tune/winners.hpp"

namespace triptych {

TuningLog::TuningLog(Session& session, const Storage& storage, const std::vector<TuningTask>& tasks)
    : session_(session), storage_(storage), manifest_(session.describe_run(storage.command)) {
  manifest_.shard = storage.shard;
  for (const TuningTask& task : tasks) {
    session.pose(task.usual);
    identify(task.usual, session.worker(), manifest_);
  }
  if (!storage.out) return;

  RunFolder& folder = folder_.emplace(folder_of(storage.shard, *storage.out), manifest_);
  for (const TuningTask& task : tasks) {
    open_tables(*task.usual.algorithm, folder);
    record_traits(session, task.usual.variant->backend, folder);
  }
  store_in(folder, [&] {
    for (const auto& [algorithm, tables] : tables_) folder.save_kernels(*algorithm);
    folder.save_manifest();
    for (const auto& [algorithm, tables] : tables_) save(tables, folder);
  });
}

void TuningLog::enter(const TuningTask& task, const Tuning& tuning, TuneResult& result) {
  const Algorithm& algorithm = *task.usual.algorithm;
  const Row winner = winner_row(identify(tuning.usual, session_.worker(), manifest_), task, tuning);
  result.winners[&algorithm].columns = winner_columns(algorithm);
  result.winners[&algorithm].rows.push_back(winner);

  std::vector<std::vector<Row>> cases;
  CsvTable& tried = result.candidates[&algorithm];
  tried.columns = result_columns(algorithm);
  for (const auto& [subject, measurement] : tuning.screened) {
    cases.push_back(
        result_rows(identify(subject, session_.worker(), manifest_), algorithm, measurement));
    std::ranges::copy(cases.back(), std::back_inserter(tried.rows));
  }
  if (!folder_) return;

  Tables& tables = tables_.at(&algorithm);
  const std::vector<std::string>& columns = tables.winners.columns();
  const std::string key = case_key(winner, columns);
  tables.candidates.erase_if([&](const Row& row) { return case_key(row, columns) == key; });
  for (std::vector<Row>& rows : cases) tables.candidates.put(std::move(rows));
  tables.winners.put({winner});
  const RunFolder& folder = *folder_;
  store_in(folder, [&] { save(tables, folder); });
}

std::optional<Report> TuningLog::finish() {
  if (!folder_ || !storage_.out) return std::nullopt;
  return finish_run(session_, *folder_, *storage_.out);
}

void TuningLog::open_tables(const Algorithm& algorithm, RunFolder& folder) {
  if (tables_.contains(&algorithm)) return;
  const TableRecord record{.name = algorithm.name + "-tuning",
                           .algorithm = algorithm.name,
                           .commands = {storage_.command},
                           .is_tuning = true,
                           .kernels = hash_of_definition(algorithm.definition)};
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

}  // namespace triptych
