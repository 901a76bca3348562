#include "harness/report/gnuplot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/text.hpp"
#include "backends/embedded.hpp"
#include "harness/io/process.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMostLabelledTicks = 12;
constexpr double kLinearRange = 12;  // Curves that span more get a logarithmic axis.

std::string quote(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "'" + replace_all(text, "'", "''") + "'";
}

// A tick's label is a format string.
std::string tick_at(const std::string& label, double position) {
  return fmt::format("{} {}", quote(replace_all(label, "%", "%%")), position);
}

std::size_t longest(const std::vector<std::string>& labels) {
  return labels.empty() ? 0 : std::ranges::max(labels, {}, &std::string::size).size();
}

// The variables that plots/templates/page.gp reads.
std::string preamble(const Figure& figure) {
  const std::vector<Marker> markers = figure.markers();
  const auto [low, high] = std::ranges::minmax(markers, {}, &Marker::value);
  const bool scaled = std::ranges::any_of(markers, &Marker::extrapolated);
  return fmt::format(
      "heading = {}\nsubheading = {}\nhardware = {}\nx_label = {}\nvalue_label = {}\n"
      "panels = {}\nlowest = {:e}\nhighest = {:e}\nany_extrapolated = {:d}\nrelative = {:d}\n",
      quote(figure.title), quote(figure.subtitle), quote(figure.hardware), quote(figure.x_label),
      quote(figure.value_label), figure.panels.size(), low.value, high.value, scaled,
      figure.relative);
}

std::string x_axis(const Figure& figure) {
  const auto [first, last] = std::ranges::minmax(figure.ticks, {}, &Tick::position);
  std::vector<std::string> ticks;
  for (const Tick& tick : figure.ticks) ticks.push_back(tick_at(tick.label, tick.position));
  std::string text;
  if (!figure.numeric_x || ticks.size() <= kMostLabelledTicks) {
    const bool crowded = !figure.numeric_x && ticks.size() > 4;
    text =
        fmt::format("set xtics ({}) {}\n", join(ticks, ", "), crowded ? "rotate by 45 right" : "");
  }
  if (figure.numeric_x && first.position > 0 && last.position >= 8 * first.position) {
    const double margin = std::pow(last.position / first.position, 0.05);
    return text + fmt::format("set logscale x\nset xrange [{}:{}]\n", first.position / margin,
                              last.position * margin);
  }
  const double margin = figure.numeric_x ? 0.05 * (last.position - first.position) : 0.5;
  return text +
         fmt::format("set xrange [{}:{}]\n", first.position - margin, last.position + margin);
}

// The columns are x, the value, and whether that is extrapolated.
std::string line_data(const Figure& figure, std::vector<Marker> markers) {
  const auto x_of = [&](const Marker& marker) { return figure.ticks[marker.tick].position; };
  std::ranges::sort(markers, {}, x_of);
  std::string text;
  for (const Marker& marker : markers) {
    text += fmt::format("{} {:.6g} {:d}\n", x_of(marker), marker.value, marker.extrapolated);
  }
  return text;
}

struct Look {
  std::string line;
  int shape;  // gnuplot's point type; one less is the same shape, hollow
  double size;
};

// Curves often coincide, so earlier ones have larger markers, which show from behind later ones.
Look look_of(const Figure& figure, int position) {
  constexpr int kCross = 2;
  const Curve& curve = figure.curves[position];
  const std::string line = fmt::format("linetype {} dashtype {}", curve.colour + 1, curve.card + 1);
  if (curve.card != 0) return {line, kCross, 0.6};
  return {line, 2 * (position % 5) + 5, std::max(0.8, 1.4 - 0.15 * position)};
}

std::string line_panel(const Figure& figure, std::size_t panel) {
  std::string data;
  std::vector<std::string> parts;
  for (int position = 0; position < std::ssize(figure.curves); ++position) {
    const Curve& curve = figure.curves[position];
    const auto [line, shape, size] = look_of(figure, position);
    parts.push_back(
        fmt::format("keyentry with linespoints {} pointtype {} pointsize {:.2f} title {}", line,
                    shape, size, quote(curve.label)));
    if (curve.panels[panel].empty()) continue;
    const std::string block = fmt::format("$panel{}_{}", panel, position);
    data += fmt::format("{} << END\n{}END\n", block, line_data(figure, curve.panels[panel]));
    parts.push_back(fmt::format("{} using 1:2 with lines {} notitle", block, line));
    parts.push_back(fmt::format(
        "{} using 1:2:({} - $3) with points {} pointtype variable pointsize {:.2f} notitle", block,
        shape, line, size));
  }
  return fmt::format("{}set title {}\nplot {}\nunset key\nunset ylabel\n", data,
                     quote(figure.panels[panel]), join(parts, ", \\\n     "));
}

// Decades alone say too little of a short logarithmic axis.
std::string value_ticks(const Figure& figure) {
  const auto [low, high] = std::ranges::minmax(figure.markers(), {}, &Marker::value);
  if (high.value <= kLinearRange * low.value || high.value > 1000 * low.value) return "";
  std::vector<std::string> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(low.value)));
       std::pow(10, power) < 2 * high.value; ++power) {
    for (const int digit : {1, 2, 5}) ticks.push_back(format_number(digit * std::pow(10, power)));
  }
  return fmt::format("set ytics ({})\n", join(ticks, ", "));
}

std::string line_script(const Figure& figure) {
  std::vector<std::string> labels;
  for (const Curve& curve : figure.curves) labels.push_back(curve.label);
  std::string text =
      fmt::format("key_letters = {}\nlinear_range = {}\n{}{}{}{}", longest(labels), kLinearRange,
                  embedded_file("plots/templates/lines.gp"),
                  embedded_file("plots/templates/page.gp"), x_axis(figure), value_ticks(figure));
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    text += line_panel(figure, panel);
  }
  return text;
}

// One row of bars, across the panels, for each curve that has a marker at a tick.
struct BarRows {
  std::vector<std::string> labels;
  std::vector<std::string> data;  // by panel: the row, the value, its colour and its text
};

BarRows lay_out_bars(const Figure& figure) {
  BarRows rows{.data = std::vector<std::string>(figure.panels.size())};
  for (std::size_t tick = 0; tick < figure.ticks.size(); ++tick) {
    for (const Curve& curve : figure.curves) {
      bool used = false;
      for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
        const auto marker = std::ranges::find(curve.panels[panel], tick, &Marker::tick);
        if (marker == curve.panels[panel].end()) continue;
        used = true;
        rows.data[panel] +=
            fmt::format("{} {:.6g} {} \"{}{}\"\n", rows.labels.size(), marker->value,
                        curve.card == 0 ? curve.colour + 1 : 0, three_digits(marker->value),
                        marker->extrapolated ? kExtrapolatedMark : "");
      }
      if (used) rows.labels.push_back(join({figure.ticks[tick].label, curve.label}, ", "));
    }
  }
  return rows;
}

std::string bar_script(const Figure& figure) {
  const BarRows rows = lay_out_bars(figure);
  std::vector<std::string> ticks;
  for (const std::string& label : rows.labels) {
    ticks.push_back(tick_at(label, static_cast<double>(ticks.size())));
  }
  std::string text =
      fmt::format("bars = {}\nlabel_letters = {}\n{}{}set ytics ({}) scale 0\n", ticks.size(),
                  longest(rows.labels), embedded_file("plots/templates/bars.gp"),
                  embedded_file("plots/templates/page.gp"), join(ticks, ", "));
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    if (rows.data[panel].empty()) continue;
    text += fmt::format("$bars << END\n{}END\nset title {}\nevaluate plot_bars\nunset ytics\n",
                        rows.data[panel], quote(figure.panels[panel]));
  }
  return text;
}

// Unless it is there already. Returns false if there is no gnuplot.
bool draw_image(const Path& script, const std::string& format) {
  const Path image = Path(script).replace_extension(format);
  if (exists(image)) return true;
  const std::optional<Finished> gnuplot =
      run_process({"gnuplot", "-d", "-e", "format = " + quote(format), absolute(script)});
  if (!gnuplot) return false;
  if (gnuplot->status != 0) {
    throw failure(script.string() + ": gnuplot 5.4 or later must draw this, and it said: " +
                  trim(gnuplot->complaints));
  }
  write_file(image, gnuplot->output);
  return true;
}

}  // namespace

std::string gnuplot_script(const Figure& figure) {
  const bool bars = figure.style == PlotSpec::Style::bars;
  return preamble(figure) + (bars ? bar_script(figure) : line_script(figure)) + "unset multiplot\n";
}

bool draw(const Figure& figure, const Path& folder) {
  const Path script = folder / (figure.name + ".gp");
  const std::string text = gnuplot_script(figure);
  if (!exists(script) || read_file(script) != text) {
    for (const char* format : {"svg", "png"}) remove(Path(script).replace_extension(format));
    write_file(script, text);
  }
  return draw_image(script, "svg") && draw_image(script, "png");
}

}  // namespace triptych
