// A plot's contents, apart from how they are drawn.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/report/analysis/findings.hpp"

namespace triptych {

struct Marker {
  std::size_t tick;  // its place along x
  double value;
  double spread = 0;
  Caveats caveats;
  Backend backend = Backend::cpu;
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

struct Tick {
  std::string label;
  double position;
};

struct Figure {
  std::string name;
  PlotSpec::Style style = PlotSpec::Style::lines;
  std::string title;
  std::string subtitle;
  std::string hardware;
  std::string x_label;
  std::string value_label;
  bool relative = false;
  bool numeric_x = false;
  std::vector<Tick> ticks;
  std::vector<std::string> panels;  // their titles
  std::vector<Curve> curves;

  [[nodiscard]] std::vector<Marker> markers() const;
};

// The figure has no curves if nothing was measured.
Figure make_figure(const Findings& findings, const PlotSpec& spec);

}  // namespace triptych
