#include "harness/tune/winners.hpp"

#include <cmath>

#include "backends/support/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

void add_lead(const Lead& lead, Objective objective, Row& row) {
  const bool in_time = objective == Objective::time;
  row[in_time ? "median_ms" : "energy_mj"] =
      six_digits(lead.is_clear() ? lead.cost : lead.default_cost);
  row[in_time ? "default_ms" : "default_energy_mj"] = six_digits(lead.default_cost);
  row["verdict"] = lead.is_settled() ? kAsGood : "unclear";
  if (lead.is_clear()) row["verdict"] = kFaster;
  row["finalist"] = to_string(lead.knobs);
  row["gain_percent"] = six_digits(100 * lead.gain);
  row["uncertainty_percent"] = six_digits(100 * lead.uncertainty);
  row["rounds"] = std::to_string(lead.rounds);
}

bool some_knob_depends_on(const Parameter& parameter, const Algorithm& algorithm) {
  return std::ranges::any_of(algorithm.variants, [&](const Variant& variant) {
    return contains(names_of(tuning_parameters(algorithm, variant.knobs)), parameter.name);
  });
}

}  // namespace

std::vector<std::string> winner_columns(const Algorithm& algorithm) {
  std::vector<std::string> columns = identity_columns(result_columns(algorithm));
  for (const std::string& knob : names_of(knob_parameters(algorithm))) {
    std::erase(columns, column_of(knob));
  }
  columns.emplace_back("stage");
  for (const Parameter& parameter : algorithm.parameters) {
    if (!parameter.cost_is_linear || some_knob_depends_on(parameter, algorithm)) continue;
    std::erase(columns, column_of(parameter.name));
    columns.push_back(column_of(parameter.name));
  }
  columns.insert(columns.end(), {"fixed",        "status",
                                 "verdict",      "winner",
                                 "median_ms",    "default",
                                 "default_ms",   "finalist",
                                 "gain_percent", "uncertainty_percent",
                                 "rounds",       "registers",
                                 "occupancy",    "tried",
                                 "candidates",   "seconds",
                                 "note",         "throttled",
                                 "spill_bytes",  "objective",
                                 "energy_mj",    "default_energy_mj"});
  return columns;
}

Row winner_row(const Row& identity, const TuningTask& task, const Tuning& tuning) {
  const Measurement& measurement = *tuning.measurement_of(tuning.winner());
  Row row = identity;
  row.insert({{"fixed", to_string(task.fixed)},
              {"stage", "compute"},
              {"objective", task.objective == Objective::time ? "time" : "energy"},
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
  row["median_ms"] = six_digits(measurement.stages.at("compute").median_ms);
  row["energy_mj"] = six_digits(measurement.energy_mj.value_or(NAN));
  if (const Measurement& usual = *tuning.measurement_of(tuning.usual.knobs);
      usual.status == Status::ok) {
    row["default_ms"] = six_digits(usual.stages.at("compute").median_ms);
    row["default_energy_mj"] = six_digits(usual.energy_mj.value_or(NAN));
  }
  if (measurement.clocks) row["throttled"] = measurement.clocks->reasons();
  if (tuning.lead) add_lead(*tuning.lead, task.objective, row);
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
