// The parts of a gnuplot script.
#pragma once

#include <optional>
#include <string>

#include "backends/device.hpp"

namespace triptych {

// The text on every figure's page.
struct PageText {
  std::string title;
  std::string subtitle;
  std::string footnote;
  std::string hardware;
};

namespace gnuplot {

// Within single quotes, gnuplot runs nothing. All text from elsewhere must pass through here.
std::string quote(const std::string& text);
// An entry of `set xtics (...)`.
std::string tick_at(const std::string& label, double position);
// What follows `set ytics`. Decades alone say too little of a short axis.
std::string logarithmic_ticks(double low, double high);
// The line type of that backend's colour, or of a neutral one.
int line_type(std::optional<Backend> backend);
// A filled point type; one less is the same shape, hollow.
int point_type(int position);

// `variables` are those that plots/templates/STYLE.gp reads, and `plots` draws the `panels`.
std::string script(const PageText& text, const std::string& style, std::size_t panels,
                   const std::string& variables, const std::string& plots);

}  // namespace gnuplot
}  // namespace triptych
