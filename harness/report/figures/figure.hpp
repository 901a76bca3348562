// A study's plot: its contents, apart from how they are drawn.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/report/analysis/findings.hpp"
#include "harness/report/figures/drawing.hpp"
#include "harness/report/figures/scale.hpp"

namespace triptych {

// In a stack, this is what the algorithm's own stages leave of `compute`.
inline constexpr const char* kRestOfCompute = "other or fused stages";

struct Marker {
  std::size_t tick;  // its place among the values of x
  double value;
  double spread = 0;
  std::optional<Interval> interval;
  Caveats caveats;
  Backend backend = Backend::cpu;
  std::vector<double> parts;  // of a stacked bar: one for each of the figure's stages
  double whole_ms = 0;  // of a stacked bar: the time of the figure's whole stage, or else the sum
  double error = 0;     // what it is plotted against, if not its tick
};

struct Curve {
  std::string label;
  int position = 0;  // the same for the curves that show one thing on several machines
  int machine = 0;   // ours first, and then the publication's cards
  bool published = false;
  std::vector<std::vector<Marker>> panels;

  // Nothing if its markers come from several backends.
  [[nodiscard]] std::optional<Backend> backend() const;
};

struct Figure {
  std::string name;
  PlotSpec::Style style = PlotSpec::Style::lines;
  Caption caption;
  std::string x_name;  // empty for the series, whose labels need none
  std::string x_label;
  std::string error_label;  // if the horizontal axis shows the markers' errors
  std::string value_label;
  bool relative = false;
  bool is_speedup = false;
  bool numeric_x = false;
  std::vector<Tick> ticks;
  std::vector<std::string> stages;  // of stacked bars
  std::string whole_stage;          // the stage that those make up, if they do
  std::vector<std::string> panels;  // their titles
  std::vector<Curve> curves;

  [[nodiscard]] std::vector<Marker> markers() const;
};

// The figure has no curves if nothing was measured.
Figure make_figure(const Findings& findings, const PlotSpec& spec);

}  // namespace triptych
