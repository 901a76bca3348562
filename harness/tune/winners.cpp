#include "harness/tune/winners.hpp"

#include "backends/support/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

void add_lead(const Lead& lead, Row& row) {
  row["median_ms"] = six_digits(lead.is_clear() ? lead.ms : lead.default_ms);
  row["default_ms"] = six_digits(lead.default_ms);
  row["verdict"] = lead.is_settled() ? kAsGood : "unclear";
  if (lead.is_clear()) row["verdict"] = kFaster;
  row["finalist"] = to_string(lead.knobs);
  row["gain_percent"] = six_digits(100 * lead.gain);
  row["uncertainty_percent"] = six_digits(100 * lead.uncertainty);
  row["rounds"] = std::to_string(lead.rounds);
}

}  // namespace

std::vector<std::string> winner_columns(const Algorithm& algorithm) {
  std::vector<std::string> columns = identity_columns(result_columns(algorithm));
  for (const std::string& knob : names_of(knob_parameters(algorithm))) {
    std::erase(columns, column_of(knob));
  }
  columns.emplace_back("stage");
  for (const Parameter& parameter : algorithm.parameters) {
    if (!parameter.cost_is_linear) continue;
    std::erase(columns, column_of(parameter.name));
    columns.push_back(column_of(parameter.name));
  }
  columns.insert(columns.end(),
                 {"fixed", "status", "verdict", "winner", "median_ms", "default", "default_ms",
                  "finalist", "gain_percent", "uncertainty_percent", "rounds", "registers",
                  "occupancy", "tried", "candidates", "seconds", "note", "throttled"});
  return columns;
}

Row winner_row(const Row& identity, const TuningTask& task, const Tuning& tuning) {
  const Measurement& measurement = *tuning.measurement_of(tuning.winner());
  Row row = identity;
  row.insert({{"fixed", to_string(task.fixed)},
              {"stage", "compute"},
              {"status", to_string(measurement.status)},
              {"default", to_string(tuning.usual.knobs)},
              {"tried", std::to_string(tuning.tried)},
              {"candidates", std::to_string(tuning.candidates)},
              {"seconds", six_digits(tuning.seconds)}});
  if (measurement.status != Status::ok) {
    row["note"] = measurement.note;
    return row;
  }
  row["note"] = join(tuning.notes, "; ");
  row["winner"] = to_string(tuning.winner());
  row["median_ms"] = row["default_ms"] = six_digits(measurement.stages.at("compute").median_ms);
  if (measurement.clocks) row["throttled"] = measurement.clocks->reasons();
  if (tuning.lead) add_lead(*tuning.lead, row);
  if (measurement.footprints.contains("compute")) {
    add_footprint(measurement.footprints.at("compute"), row);
  }
  return row;
}

Settings knobs_in(const Row& row, const std::string& column) {
  Settings knobs;
  for (const std::string& pair : split_words(cell(row, column))) {
    const std::vector<std::string> sides = split(pair, '=');
    knobs.set(sides.front(), sides.back());
  }
  return knobs;
}

}  // namespace triptych
