#include "harness/report/figures/gnuplot.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/report/document.hpp"

namespace triptych::gnuplot {

std::string quote(const std::string& text) {
  return "'" + replace_all(printable(text), "'", "''") + "'";
}

// A tick's label is a format string.
std::string tick_at(const std::string& label, double position) {
  return fmt::format("{} {}", quote(replace_all(label, "%", "%%")), position);
}

std::string logarithmic_ticks(double low, double high) {
  if (high > 1000 * low) return "autofreq";
  std::vector<std::string> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) < 2 * high;
       ++power) {
    for (const int digit : {1, 2, 5}) ticks.push_back(format_number(digit * std::pow(10, power)));
  }
  return "(" + join(ticks, ", ") + ")";
}

int line_type(std::optional<Backend> backend) {
  return 1 + static_cast<int>(backend ? static_cast<std::size_t>(*backend) : kBackends.size());
}

int point_type(int position) {
  return 2 * (position % 5) + 5;
}

std::string script(const PageText& text, const std::string& style, std::size_t panels,
                   const std::string& variables, const std::string& plots) {
  return fmt::format(
      "heading = {}\nsubheading = {}\nfootnote = {}\nhardware = {}\npanels = {}\n{}{}{}{}"
      "unset multiplot\n",
      quote(text.title), quote(text.subtitle), quote(text.footnote), quote(text.hardware), panels,
      variables, embedded_file("plots/templates/" + style + ".gp"),
      embedded_file("plots/templates/page.gp"), plots);
}

}  // namespace triptych::gnuplot
