// A study with what was measured at its points: all that tables, plots and verdicts draw on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/manifest.hpp"
#include "harness/results/result_table.hpp"
#include "harness/studies/published.hpp"
#include "harness/studies/study.hpp"

namespace triptych {

struct Reading {
  std::string status;  // empty where nothing was measured
  double ms = 0;
  double spread_ms = 0;
  double throughput = 0;
  bool extrapolated = false;
  double length_run = 0;  // of an extrapolated case, where its note tells

  [[nodiscard]] bool ok() const { return status == "ok"; }
};

struct Findings {
  Study study;
  Published published;
  std::map<std::string, std::vector<Row>> rows;  // by to_string(point)

  [[nodiscard]] Reading read(const Settings& point, const std::string& stage) const;
  // The names of the devices on which any of `points` was measured.
  [[nodiscard]] std::vector<std::string> devices(const std::vector<Settings>& points) const;
};

// A stored study, with its publication's figures if it ran at full scale.
Findings read_study(const Path& folder, const TableRecord& record,
                    const std::vector<Algorithm>& algorithms);
// The same study at full scale, with nothing but the publication's figures.
Findings read_publication(const Path& folder, const TableRecord& record,
                          const std::vector<Algorithm>& algorithms);
// A sweep, as a study over the settings that vary in it.
Findings read_sweep(const ResultTable& table, const Algorithm& algorithm);

}  // namespace triptych
