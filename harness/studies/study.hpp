// A study at one scale: what to measure, how to show it, and what its publication claims.
// docs/studies.md describes the TOML file that it comes from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cases/axes.hpp"

namespace triptych {

// A point of a study is a value on each of its axes. This axis holds the series' labels.
inline constexpr const char* kSeriesAxis = "series";
// startup + setup + total, which a study may use as a stage.
inline constexpr const char* kWholeStage = "whole";

// As a table's `per_second`, this selects the algorithm's own measure of work.
inline constexpr const char* kWork = "work";

// As a plot's `against`, this selects the error against the reference.
inline constexpr const char* kReferenceError = "error";

// Keeps the points that have one of the listed values on each of these axes.
using Filter = std::vector<Axis>;
using AxisNames = std::vector<std::string>;

struct Series {
  std::string label;
  Backend backend = Backend::cpu;
  std::string variant;
  Settings settings;
  Filter where;  // restricts the series to these points
};

// What tables and plots have in common.
struct Exhibit {
  std::string name;  // of its file; tables without one are numbered
  std::string title;
  std::string stage = "compute";
  std::string figure;  // a quality figure, or kFitted, in place of the time
  AxisNames per;       // counts that the time is divided by
  Filter where;
  bool published = false;
  std::string speedup_over;         // shows the speed-up over this series, in place of the time
  std::vector<std::string> stages;  // if any, `stage` is the first; they get rows, or are stacked
};

struct TableSpec : Exhibit {
  AxisNames rows;
  AxisNames columns{kSeriesAxis};
  AxisNames split;         // one table for each combination
  std::string per_second;  // shows a rate instead: of kWork, or of a setting that is a count
  std::string percent_of;  // shows the time as a percentage of this stage's instead
  std::string beside;      // a quality figure to show with each time
};

struct PlotSpec : Exhibit {
  enum class Style : std::uint8_t { lines, bars };

  Style style = Style::lines;
  std::string x;
  AxisNames curves;
  AxisNames panels;
  bool relative = false;     // each curve as a share of its own best time
  std::string against;       // an error or a quality figure, for the horizontal axis
  bool is_optional = false;  // may be left out if it would say nothing
};

// A claim bounds a value at every point that `where` keeps. By default the value is a ratio: the
// time with the settings `time_of`, divided by the time with `over`. With `share_of`, it is the
// share of that resource's ceiling that the stage uses. With `figure`, that quality figure replaces
// the time, and is bounded directly if there is neither `time_of` nor `over`.
struct Claim {
  std::string text;
  std::string stage = "compute";
  std::string figure;
  bool per_work = false;
  Filter where;
  Settings time_of;
  Settings over;
  std::optional<Resource> share_of;
  std::optional<double> at_least;
  std::optional<double> at_most;

  [[nodiscard]] bool is_ratio() const { return time_of != over; }
};

struct Study {
  std::string name;
  std::string scale;
  std::string title;
  std::string source;
  std::string description;
  std::vector<std::string> assumptions;

  const Algorithm* algorithm = nullptr;
  std::shared_ptr<const Algorithm> own_algorithm;  // if the study names a user's files
  std::vector<Axis> axes;                          // the series last
  Lockstep lockstep;
  std::vector<Series> series;
  AxisNames linear_axes;

  std::string published_file;
  std::string published_stage;
  std::vector<TableSpec> tables;
  std::vector<PlotSpec> plots;
  std::vector<Claim> claims;

  [[nodiscard]] std::vector<Settings> points(const Filter& where = {}) const;
  [[nodiscard]] const Series& series_of(const Settings& point) const;
  // The point's settings, plus those of its series.
  [[nodiscard]] Settings settings_at(const Settings& point) const;
  // The axes with more than one value, other than the series.
  [[nodiscard]] AxisNames varying_axes() const;
};

// The combinations of the named axes that occur among `points`, in order.
std::vector<Settings> distinct(const std::vector<Settings>& points, const AxisNames& names);

// Those of `points` that have these values.
std::vector<Settings> points_at(std::vector<Settings> points, const Settings& position);

// The settings that distinguish the cases, leaving out any that follows from earlier ones, as the
// pixel does from the detector, or the size from a file. A knob may also follow from `owners`, such
// as the series.
AxisNames distinguishing_settings(const std::vector<Settings>& cases, const Algorithm& algorithm,
                                  const AxisNames& owners);

}  // namespace triptych
