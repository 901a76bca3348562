// A figure's sheet of paper, filled from the top down. Its width and its type have fixed sizes, so
// text wraps and the sheet grows longer where other figures would shrink. Lengths are in points.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/report/lettering.hpp"

namespace triptych {

enum class FigureSize : std::uint8_t { page, column };

struct Paper {
  FigureSize size = FigureSize::page;
  std::u32string missing_letters;  // No font has these, so their names are drawn.

  // 170 mm for a page, and 80 mm for a column.
  [[nodiscard]] double width() const { return size == FigureSize::page ? 480 : 226; }
};

enum class TextStyle : std::uint8_t { title, body, note };

struct LegendEntry {
  std::string label;
  std::string colour;
  int point_type = 5;
  int dash_type = 0;  // 0 for no line
};

// A label to the left of the panels, at this distance from their top.
struct RowLabel {
  Lines lines;
  double middle = 0;
};

// How panels of one size fill the sheet, row by row.
struct Grid {
  double left = 0;   // room for labels, before the first column
  double gap = 0;    // between two columns
  double width = 0;  // of a panel
  std::size_t columns = 1;
  double height = 0;
  double tick_room = 0;  // below each panel, for the labels of its ticks
  std::vector<RowLabel> row_labels;
};

struct Panel {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::string commands;  // They set the axes, and plot.
};

class Sheet {
 public:
  static constexpr double kFontSize = 8;
  static constexpr double kNoteSize = 7.5;
  static constexpr double kLineHeight = 10;

  explicit Sheet(Paper paper) : paper_(std::move(paper)) {}

  [[nodiscard]] double width() const { return paper_.width(); }
  // The text as it is drawn, on one line or on lines of at most `width`.
  [[nodiscard]] std::string as_drawn(const std::string& text) const;
  [[nodiscard]] Lines wrap(const std::string& text, double width) const;
  [[nodiscard]] double width_of(const std::string& text) const;
  // The room that a label needs when it is turned upright beside a panel of this height.
  [[nodiscard]] double room_for_y_label(const std::string& label, double height) const;
  // Puts as many of the panels side by side as can each have `min_width`.
  [[nodiscard]] Grid fit_grid(std::size_t panels, double left, double gap, double min_width) const;

  void add_text(const std::string& text, TextStyle style);
  void add_legend(const std::vector<LegendEntry>& entries);
  void add_panels(const std::vector<Panel>& panels, const Grid& grid);

  [[nodiscard]] std::string script() const;

 private:
  [[nodiscard]] Letters drawn_letters(const std::string& text) const;
  void write(const Lines& lines, double x, double top, const std::string& options);
  void add_legend_sample(const LegendEntry& entry, double x);
  void add_row_of_panels(const std::vector<Panel>& row, const Grid& grid);
  void add_y_label(const std::string& label, double x, double height);
  void add_centred(const std::vector<Panel>& row, const Grid& grid, std::string Panel::* label);

  Paper paper_;
  double filled_ = 4;
  std::string labels_;
  std::vector<std::string> plots_;
};

}  // namespace triptych
