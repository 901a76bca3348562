#include "harness/report/figures/gnuplot.hpp"

#include <fmt/core.h>

#include <array>

#include "backends/support/text.hpp"
#include "harness/report/document.hpp"

namespace triptych::gnuplot {

std::string quote(const std::string& text) {
  return "'" + replace_all(printable(text), "'", "''") + "'";
}

// From Okabe and Ito's colours, which colour-blind readers can tell apart.
std::string colour_of(std::optional<Backend> backend) {
  constexpr std::array kColours{"#d55e00", "#009e73", "#0072b2"};  // cpu, cuda, gl
  return backend ? kColours.at(static_cast<std::size_t>(*backend)) : kNeutralColour;
}

// Paul Tol's muted colours, and four more. Neighbours differ in lightness too.
std::string colour_of_part(std::size_t index) {
  constexpr std::array kColours{"#332288", "#88ccee", "#117733", "#ddcc77", "#882255",
                                "#44aa99", "#cc6677", "#999933", "#aa4499", "#ffaabb",
                                "#663300", "#ee8866", "#000000"};
  return kColours.at(index % kColours.size());
}

std::string in_colour(const std::string& colour) {
  return "linecolor rgb " + quote(colour);
}

int point_type(int position) {
  return 2 * (position % 5) + 5;
}

std::string data_block(const std::string& name, const std::string& rows) {
  return fmt::format("{} << END\n{}END\n", name, rows);
}

std::string plot(const std::vector<std::string>& parts) {
  return "plot " + join(parts, ", \\\n     ") + "\n";
}

}  // namespace triptych::gnuplot
