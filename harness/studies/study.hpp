// A study at one scale: what to measure, how to show it, and what its publication claims.
// docs/studies.md describes the TOML file that it comes from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/cases/axes.hpp"

namespace triptych {

// A point of a study is a value on each of its axes. One of those is this, over the series' labels.
inline constexpr const char* kSeriesAxis = "series";
// startup + setup + total, which a study may use as a stage.
inline constexpr const char* kWholeStage = "whole";

// The algorithm's own count, as a table's `per_second`.
inline constexpr const char* kWork = "work";

// Keeps the points that have one of the listed values on each of these axes.
using Filter = std::vector<Axis>;
using AxisNames = std::vector<std::string>;

struct Series {
  std::string label;
  Backend backend = Backend::cpu;
  std::string variant;
  Settings settings;
  Filter where;  // It has no other points.
};

// What tables and plots have in common.
struct Exhibit {
  std::string title;
  std::string stage = "compute";
  std::string figure;  // a quality figure, or kFitted, in place of the time
  AxisNames per;       // counts that the time is divided by
  Filter where;
  bool published = false;
};

struct TableSpec : Exhibit {
  AxisNames rows;
  AxisNames columns{kSeriesAxis};
  AxisNames split;           // one table for each combination
  std::string per_second;    // in place of the time: so much of kWork, or of a setting that counts
  std::string speedup_over;  // in place of the time: that of this series over it
  std::vector<std::string> stages;  // if any, each has its own rows, and `stage` is the first
  std::string percent_of;           // in place of the time: its share of this stage's
  std::string beside;               // a quality figure to show with each time
};

struct PlotSpec : Exhibit {
  enum class Style : std::uint8_t { lines, bars };

  std::string name;
  Style style = Style::lines;
  std::string x;
  AxisNames curves;
  AxisNames panels;
  bool relative = false;  // each curve as a share of its own best time
};

// At every point that `where` keeps, the time with `time_of` set, over that with `over` set. Or
// else the share of the device's ceiling for a resource that the stage uses there. With `figure`,
// it is about that in place of the time: as a ratio, or with neither `time_of` nor `over` as it is.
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
  std::vector<Axis> axes;  // the series last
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
  // The point's own, and those of its series.
  [[nodiscard]] Settings settings_at(const Settings& point) const;
  // Those with more than one value, other than the series.
  [[nodiscard]] AxisNames varying_axes() const;
};

// The combinations of the named axes that occur among `points`, in order.
std::vector<Settings> distinct(const std::vector<Settings>& points, const AxisNames& names);

// Those of `points` that have these values.
std::vector<Settings> points_at(std::vector<Settings> points, const Settings& position);

// The settings that tell cases apart which those before them do not. That leaves out what merely
// follows from another, as the pixel does from the detector, or the size from a file. A knob may
// also follow from its `owners`, such as the series.
AxisNames telling_settings(const std::vector<Settings>& cases, const Algorithm& algorithm,
                           const AxisNames& owners);

// A table of everything, and a plot along each axis.
void add_default_exhibits(Study& study);

}  // namespace triptych
