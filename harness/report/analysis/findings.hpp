// A study with what was measured at its points: all that tables, plots and verdicts draw on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/results/reading.hpp"
#include "harness/results/stored_run.hpp"
#include "harness/studies/published.hpp"
#include "harness/studies/study.hpp"

namespace triptych {

// What one run measured.
struct Measured {
  std::string name;  // empty if the report has only this run of the table
  MachineRecord machine;
  std::map<std::string, std::vector<Row>> rows;  // by to_string(point)

  // Null if the point was not measured.
  [[nodiscard]] const std::vector<Row>* find(const Settings& point) const;
  [[nodiscard]] Reading read(const Settings& point, const std::string& stage) const;
  [[nodiscard]] std::optional<double> figure(const Settings& point,
                                             const std::string& column) const;
  // The highest clock that its GPU is known to reach, or 0.
  [[nodiscard]] double full_core_mhz() const;
};

// The source of some times: one of our runs, or one of the publication's cards.
struct Source {
  std::string label;
  const Measured* run = nullptr;
  std::string card;
};

struct Shown {
  std::string status;  // empty where there is nothing to show
  double value = 0;    // a time in ms, a speed-up, or a figure
  double spread = 0;
  Caveats caveats;
  std::optional<Interval> interval;

  [[nodiscard]] bool ok() const { return status == "ok"; }
};

struct Findings {
  Study study;
  Published published;
  std::vector<Measured> runs;

  // Our runs first, and then the publication's cards.
  [[nodiscard]] std::vector<Source> sources(bool with_published) const;
  // What the exhibit shows of a point: its time, divided by any counts, or else its speed-up or a
  // figure. A published time is of the stage that Published::stage_beside() names.
  [[nodiscard]] Shown show(const Settings& point, const Exhibit& exhibit,
                           const Source& source) const;
  // The names of the devices on which any of `points` was measured.
  [[nodiscard]] std::vector<std::string> devices(const std::vector<Settings>& points) const;
};

// Runs that have a table of the same name, kind and definition.
struct SharedTable {
  TableRecord record;
  std::vector<const StoredRun*> runs;
};

// Includes the publication's figures, if the study ran at full scale.
Findings read_study(const SharedTable& table, const std::vector<Algorithm>& algorithms);
// The same study at full scale, with nothing but the publication's figures.
Findings read_publication(const SharedTable& table, const std::vector<Algorithm>& algorithms);
// A sweep, as a study over the settings that vary in it.
Findings read_sweep(const SharedTable& table, const Algorithm& algorithm);

// The run's name and machine, with no rows yet.
Measured start_reading(const SharedTable& table, const StoredRun& run);

}  // namespace triptych
