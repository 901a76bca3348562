#include "harness/report/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "algorithms/text.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/markdown.hpp"

namespace triptych {
namespace {

constexpr const char* kNothing = "–";

struct Column {
  Settings position;
  std::string card;  // empty for our own times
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
class Table {
 public:
  Table(const Findings& findings, const TableSpec& spec, std::vector<Settings> points)
      : findings_(findings), study_(findings.study), spec_(spec), points_(std::move(points)) {
    for (const Settings& point : points_) {
      placed_[to_string(point.only(spec.rows).with(point.only(spec.columns)))] = point;
    }
    choose_columns();
  }

  [[nodiscard]] std::string render() const {
    if (columns_.empty()) return "";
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
    return caption(unit) + "\n\n" + markdown_table(lines, spec_.rows.size()) + "\n";
  }

 private:
  [[nodiscard]] bool has_time(const Settings& point, const std::string& card) const {
    if (card.empty()) return !findings_.read(point, spec_.stage).status.empty();
    return findings_.published.ms(study_, point, card).has_value();
  }

  void choose_columns() {
    std::vector<std::string> cards{""};
    if (spec_.published) std::ranges::copy(findings_.published.cards(), std::back_inserter(cards));
    for (const std::string& card : cards) {
      std::vector<Settings> filled = points_;
      std::erase_if(filled, [&](const Settings& point) { return !has_time(point, card); });
      for (const Settings& position : headings(study_, filled, spec_.columns)) {
        columns_.push_back({position, card});
      }
    }
  }

  // Publications give seconds.
  [[nodiscard]] TimeUnit choose_unit() const {
    if (!columns_.back().card.empty()) return {"s", 1000};
    double longest_ms = 0;
    for (const Settings& point : points_) {
      longest_ms = std::max(longest_ms, findings_.read(point, spec_.stage).ms);
    }
    return unit_for(longest_ms);
  }

  [[nodiscard]] std::string caption(const TimeUnit& unit) const {
    AxisNames shown = spec_.rows;
    shown.insert(shown.end(), spec_.columns.begin(), spec_.columns.end());
    const bool ours = columns_.front().card.empty();
    std::string what =
        stage_label(ours ? spec_.stage : study_.published_stage) + " in " + unit.name;
    if (ours && !columns_.back().card.empty() && study_.published_stage != spec_.stage) {
      what += "; published: " + stage_label(study_.published_stage);
    }
    return fmt::format("**{}** ({})", escape_markdown(spec_.title),
                       escape_markdown(join({what, fixed_label(study_, points_, shown)}, "; ")));
  }

  [[nodiscard]] Cells header() const {
    Cells cells = spec_.rows;
    for (const Column& column : columns_) {
      Cells values;
      for (const std::string& axis : spec_.columns) {
        values.push_back(value_label(study_, axis, column.position.text(axis)));
      }
      const std::string label = join({join(values, " "), column.card}, ", ");
      cells.push_back(label.empty() ? "measured" : label);
    }
    return cells;
  }

  [[nodiscard]] std::string cell_text(const Settings& row, const Column& column,
                                      const TimeUnit& unit) const {
    const auto placed = placed_.find(to_string(row.with(column.position)));
    if (placed == placed_.end() || !has_time(placed->second, column.card)) return kNothing;
    const Reading ours = findings_.read(placed->second, spec_.stage);
    const std::string mark = ours.extrapolated ? kExtrapolatedMark : "";
    if (column.card.empty()) {
      return ours.ok() ? three_digits(ours.ms / unit.ms) + mark : ours.status;
    }

    const double their_ms = findings_.published.ms(study_, placed->second, column.card).value_or(0);
    std::string theirs = format_number(their_ms / unit.ms);
    if (!ours.ok() || spec_.stage != study_.published_stage) return theirs;
    return fmt::format("{} ({}×{})", theirs, three_digits(their_ms / ours.ms), mark);
  }

  const Findings& findings_;
  const Study& study_;
  const TableSpec& spec_;
  std::vector<Settings> points_;
  std::map<std::string, Settings> placed_;  // by row and column
  std::vector<Column> columns_;
};

}  // namespace

std::string render_tables(const Findings& findings, const TableSpec& spec) {
  const std::vector<Settings> points = findings.study.points(spec.where);
  std::string text;
  for (const Settings& part : distinct(points, spec.split)) {
    text += Table(findings, spec, points_at(points, part)).render();
  }
  return text;
}

}  // namespace triptych
