// What `tune` has found so far, kept in a run folder if there is one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "harness/cli/request.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/tune/tuner.hpp"

namespace triptych {

class TuningLog {
 public:
  // Poses every problem and opens any --out, so that bad input shows before the work.
  TuningLog(const Request& request, Measurer& measurer, const std::vector<TuningTask>& tasks,
            const Shard& shard);

  // Returns its row among the winners.
  Row enter(const TuningTask& task, const Tuning& tuning);
  // Prints the winners, and writes the report of any run.
  void conclude();

 private:
  struct Tables {
    std::string name;
    ResultTable candidates;
    ResultTable winners;
  };

  void open_tables(const Algorithm& algorithm, RunFolder& folder);
  static void save(const Tables& tables, const RunFolder& folder);
  void print_winners() const;

  const Request& request_;
  Measurer& measurer_;
  Manifest manifest_;
  std::optional<RunFolder> folder_;
  std::map<const Algorithm*, Tables> tables_;
  std::map<const Algorithm*, std::vector<Row>> winners_;  // of this command alone
};

}  // namespace triptych
