#include "harness/report/figures/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/embedded.hpp"
#include "backends/extent.hpp"
#include "backends/support/text.hpp"
#include "harness/report/document.hpp"
#include "harness/report/figures/gnuplot.hpp"

namespace triptych {
namespace {

constexpr double kMargin = 3;
constexpr double kRightMargin = 12;  // The last tick's label reaches beyond its panel.
constexpr double kSpacing = 4;
constexpr double kMinUprightLength = 70;  // A label may be longer than a low panel.

// page.gp defines across() and down().
std::string on_screen(double x, double y) {
  return fmt::format("screen across({:.1f}), down({:.1f})", x, y);
}

double height_of(const Lines& lines) {
  return Sheet::kLineHeight * static_cast<double>(lines.size());
}

double left_of_column(const Grid& grid, std::size_t column) {
  return grid.left + static_cast<double>(column) * (grid.width + grid.gap);
}

std::string place_panel(double left, double top, const Grid& grid) {
  return fmt::format(
      "\nset lmargin at screen across({:.1f})\nset rmargin at screen across({:.1f})\n"
      "set tmargin at screen down({:.1f})\nset bmargin at screen down({:.1f})\n",
      left, left + grid.width, top, top + grid.height);
}

}  // namespace

Letters Sheet::drawn_letters(const std::string& text) const {
  Letters letters = letters_of(printable(text));
  for (std::string& letter : letters) {
    const char32_t code = code_point(letter);
    if (code == kNoLetter || contains(paper_.missing_letters, code)) {
      letter = "[U+" + hex_code(code) + "]";
    }
  }
  return letters;
}

std::string Sheet::as_drawn(const std::string& text) const {
  return join(drawn_letters(text), "");
}

Lines Sheet::wrap(const std::string& text, double width) const {
  return triptych::wrap(drawn_letters(text), width / kFontSize);
}

double Sheet::width_of(const std::string& text) const {
  return kFontSize * width_in_ems(as_drawn(text));
}

double Sheet::room_for_y_label(const std::string& label, double height) const {
  return kMargin + height_of(wrap(label, std::max(height, kMinUprightLength))) + kSpacing;
}

Grid Sheet::fit_grid(std::size_t panels, double left, double gap, double min_width) const {
  const double room = width() - left - kRightMargin + gap;
  const auto count = static_cast<std::int64_t>(panels);
  const auto most = std::max<std::int64_t>(1, std::lround(std::floor(room / (min_width + gap))));
  const std::int64_t columns = ceil_div(count, ceil_div(count, most));
  return {.left = left,
          .gap = gap,
          .width = room / static_cast<double>(columns) - gap,
          .columns = static_cast<std::size_t>(columns)};
}

void Sheet::write(const Lines& lines, double x, double top, const std::string& options) {
  double y = top + kLineHeight / 2;
  for (const std::string& line : lines) {
    labels_ +=
        fmt::format("set label {} at {} {}\n", gnuplot::quote(line), on_screen(x, y), options);
    y += kLineHeight;
  }
}

void Sheet::add_text(const std::string& text, TextStyle style) {
  constexpr double kBoldWidening = 1.3;
  const double room = width() - 2 * kMargin;
  if (style == TextStyle::title) {
    for (const std::string& line : wrap(text, room / kBoldWidening)) {
      write({line}, kMargin, filled_ + 1, "font 'DejaVu Sans Bold,9'");
      filled_ += kLineHeight + 2;
    }
    return;
  }
  const double size = style == TextStyle::note ? kNoteSize : kFontSize;
  const Lines lines = wrap(text, room * kFontSize / size);
  write(lines, kMargin, filled_, fmt::format("font ',{}' textcolor rgb '#444444'", size));
  filled_ += height_of(lines);
}

void Sheet::add_legend_sample(const LegendEntry& entry, double x) {
  constexpr double kHalfLine = 9;
  const double y = filled_ + kLineHeight / 2;
  const std::string colour = gnuplot::in_colour(entry.colour);
  if (entry.dash_type > 0) {
    labels_ +=
        fmt::format("set arrow from {} to {} nohead {} dashtype {}\n", on_screen(x - kHalfLine, y),
                    on_screen(x + kHalfLine, y), colour, entry.dash_type);
  }
  labels_ += fmt::format("set label '' at {} point pointtype {} {}\n", on_screen(x, y),
                         entry.point_type, colour);
}

void Sheet::add_legend(const std::vector<LegendEntry>& entries) {
  if (entries.empty()) return;
  const double sample = entries.front().dash_type > 0 ? 24 : 12;
  const double room = width() - 2 * kMargin;
  double widest = 0;
  for (const LegendEntry& entry : entries) widest = std::max(widest, width_of(entry.label));
  const double pitch = std::min(room, sample + widest + 2 * kSpacing);
  const auto columns = static_cast<std::size_t>(room / pitch);

  filled_ += kSpacing;
  for (std::size_t first = 0; first < entries.size(); first += columns) {
    double height = kLineHeight;
    for (std::size_t i = first; i < std::min(first + columns, entries.size()); ++i) {
      const double x = kMargin + pitch * static_cast<double>(i - first);
      const Lines lines = wrap(entries[i].label, pitch - sample);
      add_legend_sample(entries[i], x + sample / 2 - 1);
      write(lines, x + sample, filled_, "left");
      height = std::max(height, height_of(lines));
    }
    filled_ += height;
  }
}

// A label that all of the row share stands once.
void Sheet::add_centred(const std::vector<Panel>& row, const Grid& grid,
                        std::string Panel::* label) {
  const bool is_shared = std::ranges::count(row, row.front().*label, label) == std::ssize(row);
  const std::size_t count = is_shared ? 1 : row.size();
  const double span = left_of_column(grid, is_shared ? row.size() - 1 : 0) - grid.left + grid.width;
  double height = 0;
  for (std::size_t column = 0; column < count; ++column) {
    const Lines lines = wrap(row[column].*label, span + kRightMargin);
    write(lines, left_of_column(grid, column) + span / 2, filled_, "center");
    height = std::max(height, height_of(lines));
  }
  filled_ += height;
}

void Sheet::add_y_label(const std::string& label, double x, double height) {
  for (const std::string& line : wrap(label, std::max(height, kMinUprightLength))) {
    write({line}, x + kLineHeight / 2, filled_ + (height - kLineHeight) / 2, "center rotate by 90");
    x += kLineHeight;
  }
}

void Sheet::add_row_of_panels(const std::vector<Panel>& row, const Grid& grid) {
  filled_ += kSpacing;
  add_centred(row, grid, &Panel::title);
  filled_ += kSpacing;
  for (const RowLabel& label : grid.row_labels) {
    const double top = filled_ + label.middle - height_of(label.lines) / 2;
    write(label.lines, grid.left - kSpacing, top, "right");
  }
  for (std::size_t column = 0; column < row.size(); ++column) {
    const double left = left_of_column(grid, column);
    const bool has_own_label = column == 0 || row[column].y_label != row[column - 1].y_label;
    if (has_own_label) add_y_label(row[column].y_label, left - grid.left + kMargin, grid.height);
    plots_.push_back(place_panel(left, filled_, grid) + row[column].commands);
  }
  filled_ += grid.height + grid.tick_room;
  add_centred(row, grid, &Panel::x_label);
}

void Sheet::add_panels(const std::vector<Panel>& panels, const Grid& grid) {
  for (std::size_t first = 0; first < panels.size(); first += grid.columns) {
    const std::size_t last = std::min(first + grid.columns, panels.size());
    if (first > 0) filled_ += kSpacing;
    add_row_of_panels({panels.begin() + first, panels.begin() + last}, grid);
  }
  filled_ += kSpacing;
}

// gnuplot draws the labels with every plot, so they are unset after the first.
std::string Sheet::script() const {
  return fmt::format("width = {:.1f}\nheight = {:.1f}\n{}\n{}{}unset multiplot\n", width(),
                     std::ceil(filled_ + kMargin), embedded_file("plots/templates/page.gp"),
                     labels_, join(plots_, "unset label\nunset arrow\n"));
}

}  // namespace triptych
