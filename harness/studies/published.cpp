#include "harness/studies/published.hpp"

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

Published::Published(const std::string& csv, const Algorithm& algorithm) {
  const std::vector<Parameter> parameters = case_parameters(algorithm);
  defaults_ = defaults_of(parameters);
  const CsvTable table = parse_csv(csv);
  const std::vector<std::string> required{"card", "series", "seconds"};
  for (const std::string& column : required) {
    if (table.columns.empty() || contains(table.columns, column)) continue;
    throw bad_input("it has no comma-separated column '" + column + "'");
  }
  for (const Row& row : table.rows) {
    Settings typed;
    std::map<std::string, double> quality;
    for (const auto& [column, text] : row) {
      if (contains(required, column) || column == "stage" || trim(text).empty()) continue;
      if (contains(figures_of(algorithm), column)) {
        quality[column] = parse_number(trim(text));
      } else {
        typed.set(setting_of(column), text);
      }
    }
    figures_.push_back({trim(row.at("card")), trim(row.at("series")), trim(cell(row, "stage")),
                        parse_settings(parameters, typed), parse_number(trim(row.at("seconds"))),
                        quality});
    add_once(cards_, figures_.back().card);
  }
}

std::string Published::stage_beside(const Study& study, const std::string& stage) const {
  return std::ranges::count(figures_, stage, &Figure::stage) > 0 ? stage : study.published_stage;
}

const Published::Figure* Published::find(const Study& study, const Settings& point,
                                         const std::string& stage, const std::string& card) const {
  const std::string shown = stage_beside(study, stage);
  const Settings settings = defaults_.with(study.settings_at(point));
  for (const Figure& figure : figures_) {
    if (figure.card != card || figure.series != point.text(kSeriesAxis)) continue;
    if ((figure.stage.empty() ? study.published_stage : figure.stage) != shown) continue;
    if (settings.with(figure.settings) == settings) return &figure;
  }
  return nullptr;
}

}  // namespace triptych
