#include "harness/results/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

void add_use_of_device(const Measurement& measurement, const std::string& stage, Row& row) {
  if (measurement.rates.contains(stage)) {
    for (const auto& [resource, rate] : measurement.rates.at(stage)) {
      row[names_of(resource).key] = six_digits(rate);
    }
  }
  if (measurement.footprints.contains(stage)) add_footprint(measurement.footprints.at(stage), row);
  if (measurement.energy_mj && stage == "compute")
    row["energy_mj"] = six_digits(*measurement.energy_mj);
  if (const std::optional<Clocks>& clocks = measurement.clocks; clocks && stage == "compute") {
    row["core_mhz"] = std::to_string(clocks->core_mhz);
    row["memory_mhz"] = std::to_string(clocks->memory_mhz);
    row["throttled"] = clocks->reasons();
  }
}

void add_timing(const Timing& timing, Row& row) {
  row["median_ms"] = six_digits(timing.median_ms);
  row["spread_ms"] = timing.samples > 1 ? six_digits(timing.spread_ms) : "";
  row["samples"] = std::to_string(timing.samples);
  if (timing.interval) {
    row["ci_low_ms"] = six_digits(timing.interval->low);
    row["ci_high_ms"] = six_digits(timing.interval->high);
  }
  std::vector<std::string> rounds;
  for (const std::vector<double>& round : timing.rounds) {
    rounds.push_back(fmt::format("{:.6g}", fmt::join(round, " ")));
  }
  row[kSamplesColumn] = join(rounds, " | ");
}

}  // namespace

std::vector<std::string> result_columns(const Algorithm& algorithm) {
  std::vector<std::string> columns{"algorithm", "backend", "variant", "device"};
  for (const Parameter& parameter : case_parameters(algorithm)) {
    columns.push_back(column_of(parameter.name));
  }
  columns.insert(columns.end(),
                 {"stage", "status", "median_ms", "spread_ms", "samples", "extrapolated", "error",
                  "throughput", "throughput_unit", "note", kFitted});
  columns.insert(columns.end(), algorithm.quality_figures.begin(), algorithm.quality_figures.end());
  for (const Resource resource : kKernelResources) columns.emplace_back(names_of(resource).key);
  columns.insert(columns.end(),
                 {"registers", "occupancy", "core_mhz", "memory_mhz", "throttled", "ci_low_ms",
                  "ci_high_ms", kSamplesColumn, "spill_bytes", "energy_mj"});
  return columns;
}

Row identity_of(const Case& subject, const Settings& resolved, const std::string& device) {
  Row identity{{"algorithm", subject.algorithm->name},
               {"backend", to_string(subject.variant->backend)},
               {"variant", subject.variant->name},
               {"device", device}};
  const Settings settings = resolved.with(subject.knobs).with(subject.conditions);
  for (const auto& [name, text] : settings.values()) identity[column_of(name)] = text;
  return identity;
}

std::vector<std::string> identity_columns(const std::vector<std::string>& columns) {
  return {columns.begin(), std::ranges::find(columns, "stage")};
}

std::string case_key(const Row& row, const std::vector<std::string>& columns) {
  std::string key;
  for (const std::string& column : identity_columns(columns)) key += cell(row, column) + '\n';
  return key;
}

Settings settings_in(const Row& row, const std::vector<Parameter>& parameters) {
  Settings settings;
  for (const Parameter& parameter : parameters) {
    const std::string value = cell(row, column_of(parameter.name));
    const std::optional<double> number = to_number(value);  // pandas saves a 2 as 2.0.
    const bool is_respelt = number && !contains(parameter.choices, value);
    if (!value.empty())
      settings.set(parameter.name, is_respelt ? format_number(number.value_or(0)) : value);
  }
  return settings;
}

std::string label_of(const Row& row) {
  return cell(row, "backend") + " " + cell(row, "variant");
}

bool is_extrapolated(const Row& row) {
  return to_lower(cell(row, "extrapolated")) == "true";
}

Rounds rounds_in(const Row& row) {
  Rounds rounds;
  for (const std::string& round : split(cell(row, kSamplesColumn), '|')) {
    std::vector<double> samples;
    for (const std::string& word : split_words(round)) {
      if (const std::optional<double> ms = to_number(word)) samples.push_back(*ms);
    }
    if (!samples.empty()) rounds.push_back(std::move(samples));
  }
  return rounds;
}

std::string six_digits(double number) {
  return std::isfinite(number) ? fmt::format("{:.6g}", number) : "";
}

void add_footprint(const Footprint& footprint, Row& row) {
  row["registers"] = std::to_string(footprint.registers);
  row["spill_bytes"] = std::to_string(footprint.spill_bytes);
  row["occupancy"] = six_digits(footprint.occupancy);
}

std::vector<Row> result_rows(const Row& identity, const Algorithm& algorithm,
                             const Measurement& measurement) {
  Row shared = identity;
  shared["stage"] = "compute";
  shared["status"] = to_string(measurement.status);
  shared["extrapolated"] = measurement.extrapolated ? "true" : "false";
  shared["error"] = six_digits(measurement.error.value_or(NAN));
  shared["note"] = measurement.note;
  if (measurement.fitted > 0) shared[kFitted] = std::to_string(measurement.fitted);
  for (const auto& [name, figure] : measurement.quality) shared[name] = six_digits(figure);
  if (measurement.status != Status::ok) return {shared};

  std::vector<Row> rows;
  for (const std::string& stage : measurement.stage_names()) {
    Row& row = rows.emplace_back(shared);
    row["stage"] = stage;
    add_timing(measurement.stages.at(stage), row);
    if (stage == "compute" || stage == "total") {
      row["throughput"] = six_digits(measurement.throughput(stage));
      row["throughput_unit"] = algorithm.work_unit + "/s";
    }
    add_use_of_device(measurement, stage, row);
  }
  return rows;
}

}  // namespace triptych
