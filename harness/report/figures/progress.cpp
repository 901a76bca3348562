#include "harness/report/figures/progress.hpp"

#include <fmt/core.h>

#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/scale.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// The columns of `points` are the count tried, the candidate's time and the best time.
void add_progress(const std::string& points, const Scale& tried, const Scale& times,
                  Backend backend, Sheet& sheet) {
  constexpr double kHeight = 130;
  const Scale y = times.with_round_ticks(8);
  const std::string y_label = label_on(y, "time (ms)");
  const double left = sheet.room_for_y_label(y_label, kHeight) + y.room_beside(sheet);
  Grid grid = sheet.fit_grid(1, left, 0, 1);
  const Scale x = tried.with_round_ticks(std::min(grid.width / 35, tried.high));
  grid.height = kHeight;
  grid.tick_room = x.room_below(sheet);

  const std::string plot = gnuplot::plot(
      {"$candidates using 1:2 with points pointtype 7 pointsize 0.4 * dot linecolor rgb '#999999'",
       "$candidates using 1:3 with steps " + gnuplot::in_colour(gnuplot::colour_of(backend))});
  const std::string commands = gnuplot::data_block("$candidates", points) + x.commands('x', sheet) +
                               y.commands('y', sheet) + "set grid noxtics ytics\n" + plot;
  sheet.add_panels({{"", "candidates tried", y_label, commands}}, grid);
}

}  // namespace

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
  const Caption caption{title, map.caption.subtitle,
                        "Each dot is a candidate, from a few samples. The line is the best so far.",
                        map.caption.hardware};
  const Scale tried{0, static_cast<double>(map.candidates.size() + 1)};
  return {map.name + " progress", caption,
          std::bind_front(add_progress, points, tried, scale_for_values(best, worst), map.backend),
          table};
}

}  // namespace triptych
