#include "harness/report/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "algorithms/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

struct Column {
  Settings position;
  Source source;

  [[nodiscard]] bool is_ours() const { return source.run != nullptr; }
};

// The combinations of the named axes among `points`, with the last of those varying fastest.
std::vector<Settings> headings(const Study& study, const std::vector<Settings>& points,
                               const AxisNames& names) {
  const auto rank = [&](const Settings& heading) {
    std::vector<std::ptrdiff_t> places;
    for (const std::string& name : names) {
      const std::vector<std::string>& values = find_axis(study.axes, name)->values;
      places.push_back(std::ranges::find(values, heading.text(name)) - values.begin());
    }
    return places;
  };
  std::vector<Settings> all = distinct(points, names);
  std::ranges::sort(all, {}, rank);
  return all;
}

// The points that share one value on each of the `split` axes.
class Tabulator {
 public:
  Tabulator(const Findings& findings, const TableSpec& spec, std::vector<Settings> points)
      : findings_(findings), study_(findings.study), spec_(spec), points_(std::move(points)) {
    for (const Settings& point : points_) {
      placed_[to_string(point.only(spec.rows).with(point.only(spec.columns)))] = point;
    }
    choose_columns();
  }

  [[nodiscard]] Table table() const {
    if (columns_.empty()) return {};
    const TimeUnit unit = choose_unit();
    std::vector<Cells> lines{header()};
    for (const Settings& row : headings(study_, points_, spec_.rows)) {
      Cells line;
      for (const std::string& axis : spec_.rows) {
        line.push_back(value_label(study_, axis, row.text(axis)));
      }
      for (const Column& column : columns_) line.push_back(cell_text(row, column, unit));
      if (std::ranges::count(line, kNothing) < std::ssize(columns_)) lines.push_back(line);
    }
    return {.title = spec_.title,
            .detail = detail(unit),
            .rows = lines,
            .text_columns = spec_.rows.size()};
  }

 private:
  [[nodiscard]] Reading read(const Settings& point, const Source& source) const {
    return findings_.read(point, spec_.stage, source);
  }

  void choose_columns() {
    for (const Source& source : findings_.sources(spec_.published)) {
      std::vector<Settings> filled = points_;
      std::erase_if(filled, [&](const Settings& p) { return read(p, source).status.empty(); });
      for (const Settings& position : headings(study_, filled, spec_.columns)) {
        columns_.push_back({position, source});
      }
    }
  }

  // Publications give seconds.
  [[nodiscard]] TimeUnit choose_unit() const {
    if (!columns_.back().is_ours()) return {"s", 1000};
    double longest_ms = 0;
    for (const Source& source : findings_.sources(false)) {
      for (const Settings& point : points_) {
        longest_ms = std::max(longest_ms, read(point, source).ms);
      }
    }
    return unit_for(longest_ms);
  }

  [[nodiscard]] std::string detail(const TimeUnit& unit) const {
    AxisNames shown = spec_.rows;
    shown.insert(shown.end(), spec_.columns.begin(), spec_.columns.end());
    const bool ours = columns_.front().is_ours();
    std::string what =
        stage_label(ours ? spec_.stage : study_.published_stage) + " in " + unit.name;
    if (ours && !columns_.back().is_ours() && study_.published_stage != spec_.stage) {
      what += "; published: " + stage_label(study_.published_stage);
    }
    return join({what, fixed_label(study_, points_, shown)}, "; ");
  }

  [[nodiscard]] Cells header() const {
    Cells cells = spec_.rows;
    for (const Column& column : columns_) {
      Cells values;
      for (const std::string& axis : spec_.columns) {
        values.push_back(value_label(study_, axis, column.position.text(axis)));
      }
      const std::string label = join({join(values, " "), column.source.label}, ", ");
      cells.push_back(label.empty() ? "measured" : label);
    }
    return cells;
  }

  [[nodiscard]] std::string cell_text(const Settings& row, const Column& column,
                                      const TimeUnit& unit) const {
    const auto placed = placed_.find(to_string(row.with(column.position)));
    if (placed == placed_.end()) return kNothing;
    const Reading reading = read(placed->second, column.source);
    if (!reading.ok()) return reading.status.empty() ? kNothing : reading.status;
    if (column.is_ours()) return three_digits(reading.ms / unit.ms) + mark_of(reading);
    return join({format_number(reading.ms / unit.ms), factor(placed->second, reading.ms)}, " ");
  }

  // A published time over ours, where there is just one of ours to set against it.
  [[nodiscard]] std::string factor(const Settings& point, double published_ms) const {
    if (findings_.runs.size() != 1 || spec_.stage != study_.published_stage) return "";
    const Reading ours = findings_.runs.front().read(point, spec_.stage);
    if (!ours.ok()) return "";
    return fmt::format("({}×{})", three_digits(published_ms / ours.ms), mark_of(ours));
  }

  static std::string mark_of(const Reading& reading) {
    return reading.extrapolated ? kExtrapolatedMark : "";
  }

  const Findings& findings_;
  const Study& study_;
  const TableSpec& spec_;
  std::vector<Settings> points_;
  std::map<std::string, Settings> placed_;  // by row and column
  std::vector<Column> columns_;
};

}  // namespace

Document make_tables(const Findings& findings, const TableSpec& spec) {
  const std::vector<Settings> points = findings.study.points(spec.where);
  Document tables;
  for (const Settings& part : distinct(points, spec.split)) {
    append({Tabulator(findings, spec, points_at(points, part)).table()}, tables);
  }
  return tables;
}

}  // namespace triptych
