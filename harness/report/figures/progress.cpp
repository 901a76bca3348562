#include "harness/report/figures/progress.hpp"

#include <fmt/core.h>

#include "harness/results/rows.hpp"

namespace triptych {

Drawing draw_progress(const HeatMap& map, const std::string& title) {
  CsvTable table{.columns = {"tried", "median_ms", "best_ms"}};
  std::string points;
  double best = std::numeric_limits<double>::infinity();
  double worst = 0;
  for (std::size_t index = 0; index < map.candidates.size(); ++index) {
    const double ms = map.candidates[index].ms;
    if (ms <= 0) continue;
    best = std::min(best, ms);
    worst = std::max(worst, ms);
    table.rows.push_back({{"tried", std::to_string(index + 1)},
                          {"median_ms", six_digits(ms)},
                          {"best_ms", six_digits(best)}});
    points += fmt::format("{} {:.6g} {:.6g}\n", index + 1, ms, best);
  }
  if (table.rows.size() < 2) return {};
  const PageText text{title, map.text.subtitle,
                      "Each dot is a candidate, from a few samples. The line is the best so far.",
                      map.text.hardware};
  const std::string variables =
      fmt::format("tried = {}\nlowest = {:e}\nhighest = {:e}\ncolour = {}\n", map.candidates.size(),
                  best, worst, gnuplot::line_type(map.backend));
  const std::string plots = fmt::format(
      "$candidates << END\n{}END\nif (is_logarithmic) {{ set ytics {} }}\nevaluate plot_progress\n",
      points, gnuplot::logarithmic_ticks(best, worst));
  return {map.name + " progress", title, gnuplot::script(text, "progress", 1, variables, plots),
          table};
}

}  // namespace triptych
