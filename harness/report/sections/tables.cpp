#include "harness/report/sections/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/support/text.hpp"
#include "harness/measure/measurement.hpp"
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

// Makes one table, from the points that share a value on each of the `split` axes.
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
    if (spec_.stages.empty()) add_lines({}, unit, lines);
    for (const std::string& stage : spec_.stages) at_stage(stage).add_lines({stage}, unit, lines);
    return {.name = spec_.name.empty() ? "" : study_.name + "-" + spec_.name,
            .title = spec_.title,
            .detail = detail(unit),
            .rows = lines,
            .text_columns = row_headers().size()};
  }

 private:
  [[nodiscard]] Tabulator at_stage(const std::string& stage) const {
    Tabulator other = *this;
    other.spec_.stage = stage;
    return other;
  }

  void add_lines(const Cells& start, const TimeUnit& unit, std::vector<Cells>& lines) const {
    for (const Settings& row : headings(study_, points_, spec_.rows)) {
      Cells line = start;
      for (const std::string& axis : spec_.rows) {
        line.push_back(value_label(study_, axis, row.text(axis)));
      }
      for (const Column& column : columns_) line.push_back(cell_text(row, column, unit));
      if (std::ranges::count(line, kNothing) < std::ssize(columns_)) lines.push_back(line);
    }
  }

  [[nodiscard]] Cells row_headers() const {
    Cells cells = spec_.rows;
    if (!spec_.stages.empty()) cells.insert(cells.begin(), "stage");
    return cells;
  }

  [[nodiscard]] Shown read(const Settings& point, const Source& source) const {
    return findings_.show(point, spec_, source);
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

  // Follows the publications: seconds, or milliseconds for a time per item or per stage.
  [[nodiscard]] TimeUnit choose_unit() const {
    if (!spec_.figure.empty()) return {"", 1};
    if (!spec_.stages.empty()) return {"ms", 1};
    if (!columns_.back().is_ours())
      return spec_.per.empty() ? TimeUnit{"s", 1000} : TimeUnit{"ms", 1};
    double longest_ms = 0;
    for (const Source& source : findings_.sources(false)) {
      for (const Settings& point : points_) {
        longest_ms = std::max(longest_ms, read(point, source).value);
      }
    }
    return unit_for(longest_ms);
  }

  [[nodiscard]] std::string published_stage() const {
    return findings_.published.stage_beside(study_, spec_.stage);
  }

  [[nodiscard]] std::string quantity_label(const std::string& stage, const TimeUnit& unit) const {
    if (!spec_.speedup_over.empty()) return "times as fast as " + spec_.speedup_over;
    if (!spec_.percent_of.empty()) return "per cent of " + stage_label(spec_.percent_of);
    const bool by_stages = !spec_.stages.empty();
    if (spec_.per_second.empty())
      return join({by_stages ? "time" : shown_label(spec_, stage), unit.name}, " in ");
    const std::string& amount =
        spec_.per_second == kWork ? study_.algorithm->work_unit : spec_.per_second;
    return amount + " per second of " + (by_stages ? "each stage" : stage_label(stage));
  }

  [[nodiscard]] std::string detail(const TimeUnit& unit) const {
    AxisNames shown = spec_.rows;
    shown.insert(shown.end(), spec_.columns.begin(), spec_.columns.end());
    const bool ours = columns_.front().is_ours();
    std::string what = quantity_label(ours ? spec_.stage : published_stage(), unit);
    const bool shows_ratio = !spec_.speedup_over.empty() || !spec_.percent_of.empty();
    if (ours && !shows_ratio && !spec_.beside.empty())
      what += ", and " + spec_.beside + " in brackets";
    if (ours && !columns_.back().is_ours() && published_stage() != spec_.stage) {
      what += "; published: " + stage_label(published_stage());
    }
    return join({what, fixed_label(study_, points_, shown)}, "; ");
  }

  [[nodiscard]] Cells header() const {
    Cells cells = row_headers();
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
    const Shown reading = read(placed->second, column.source);
    if (!reading.ok()) return reading.status.empty() ? kNothing : reading.status;
    const Settings& point = placed->second;
    if (!spec_.speedup_over.empty()) return three_digits(reading.value) + marks_of(reading.caveats);
    if (!spec_.percent_of.empty()) {
      return per_cent(reading, findings_.show(point, {.stage = spec_.percent_of}, column.source));
    }
    std::string figure = column.is_ours() && spec_.figure != kFitted
                             ? three_digits(reading.value / unit.ms)
                             : format_number(reading.value / unit.ms);
    if (!spec_.per_second.empty()) {
      const double rate = 1000 * amount_at(point, column.source) / reading.value;
      figure = std::isnormal(rate) ? three_digits(rate) : kNothing;
    }
    const std::string aside =
        column.is_ours() ? quality_at(point, *column.source.run) : factor(point, reading.value);
    return join({figure + marks_of(reading.caveats), aside}, " ");
  }

  static std::string per_cent(const Shown& top, const Shown& bottom) {
    if (!top.ok() || !bottom.ok() || bottom.value <= 0) return kNothing;
    return three_digits(100 * top.value / bottom.value) + marks_of(top.caveats | bottom.caveats);
  }

  // The amount that `per_second` names. 0 for the work of a published time that needs input files.
  [[nodiscard]] double amount_at(const Settings& point, const Source& source) const {
    const Settings settings = study_.settings_at(point);
    if (spec_.per_second != kWork) return settings.number(spec_.per_second);
    if (source.run != nullptr) {
      const Reading compute = source.run->read(point, "compute");
      return compute.throughput * compute.ms / 1000;
    }
    const Algorithm& algorithm = *study_.algorithm;
    const auto is_given = [&](const InputSpec& input) { return settings.has(input.name); };
    if (std::ranges::any_of(algorithm.inputs, is_given)) return 0;
    return algorithm.pose(settings.only(names_of(algorithm.parameters)), {})->work();
  }

  [[nodiscard]] std::string quality_at(const Settings& point, const Measured& run) const {
    const std::optional<double> figure = run.figure(point, spec_.beside);
    if (!figure) return "";
    return "[" + (spec_.beside == kFitted ? format_number(*figure) : three_digits(*figure)) + "]";
  }

  // A published time over ours, where there is just one of ours to set against it.
  [[nodiscard]] std::string factor(const Settings& point, double published_ms) const {
    if (findings_.runs.size() != 1 || spec_.stage != published_stage() || !spec_.figure.empty())
      return "";
    const Shown ours = read(point, {.run = &findings_.runs.front()});
    if (!ours.ok() || ours.value <= 0) return "";
    return fmt::format("({}×{})", three_digits(published_ms / ours.value), marks_of(ours.caveats));
  }

  const Findings& findings_;
  const Study& study_;
  TableSpec spec_;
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
