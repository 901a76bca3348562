// What `tune` has found so far, kept in a run folder if there is one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "harness/results/run_folder.hpp"
#include "harness/runner/session.hpp"
#include "harness/tune/tuner.hpp"

namespace triptych {

class TuningLog {
 public:
  // Poses every problem and opens any folder, so that bad input is reported before the work.
  TuningLog(Session& session, const Storage& storage, const std::vector<TuningTask>& tasks);

  // Records a tuning, and adds its winner and its candidates to `result`.
  void enter(const TuningTask& task, const Tuning& tuning, TuneResult& result);
  // Writes the report, if there is a run folder.
  std::optional<Report> finish();

 private:
  struct Tables {
    std::string name;
    ResultTable candidates;
    ResultTable winners;
  };

  void open_tables(const Algorithm& algorithm, RunFolder& folder);
  static void save(const Tables& tables, const RunFolder& folder);

  Session& session_;
  Storage storage_;
  Manifest manifest_;
  std::optional<RunFolder> folder_;
  std::map<const Algorithm*, Tables> tables_;
};

}  // namespace triptych
