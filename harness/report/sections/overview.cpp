#include "harness/report/sections/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/row_chart.hpp"
#include "harness/report/figures/study_plot.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

constexpr const char* kOverviewTitle = "Each algorithm on each backend";

// Sizes, counts and files, and whatever else is not the default.
bool is_worth_naming(const Parameter& parameter, const Settings& problem,
                     const Settings& defaults) {
  if (!problem.has(parameter.name)) return false;
  if (parameter.type == Parameter::Type::extent || parameter.cost_is_linear) return true;
  if (defaults.has(parameter.name)) {
    return defaults.text(parameter.name) != problem.text(parameter.name);
  }
  return parameter.type == Parameter::Type::file || parameter.type == Parameter::Type::integer;
}

std::string describe_problem(const Matchup& matchup) {
  const Settings defaults = defaults_of(matchup.algorithm->parameters);
  std::vector<std::string> pieces;
  for (const Parameter& parameter : matchup.algorithm->parameters) {
    if (!is_worth_naming(parameter, matchup.problem, defaults)) continue;
    const std::string& value = matchup.problem.text(parameter.name);
    const bool is_extent = parameter.type == Parameter::Type::extent;
    pieces.push_back(parameter.name + " " + (is_extent ? extent_label(value) : value));
  }
  return join(pieces, ", ");
}

// "cuda", or "gl, in software, laptop"
std::string place_label(const Matchup::Place& place, const std::vector<StoredRun>& runs) {
  const StoredRun& run = runs[place.first];
  const std::string backend = to_string(place.second);
  const std::map<std::string, DeviceRecord>& devices = run.manifest().machine.devices;
  const bool is_software = devices.contains(backend) && devices.at(backend).software;
  return join({backend, is_software ? "in software" : "", runs.size() > 1 ? run.name() : ""}, ", ");
}

// "37.5 ms", or "808 s†, plain"
std::string time_label(const Contender& contender) {
  const std::string time =
      format_time(contender.compute.ms) + marks_of(contender.compute.caveats());
  return join({time, contender.variant == kLeadingVariant ? "" : contender.variant}, ", ");
}

std::string lead_over_cpu(const Matchup& matchup, const Matchup::Place& place) {
  const auto cpu = matchup.contenders.find({place.first, Backend::cpu});
  if (cpu == matchup.contenders.end() || cpu->first == place) return "";
  const double lead = cpu->second.compute.ms / matchup.contenders.at(place).compute.ms;
  return fmt::format("({}×)", three_digits(lead));
}

std::set<Matchup::Place> places_in(const std::vector<Matchup>& matchups) {
  std::set<Matchup::Place> places;
  for (const Matchup& matchup : matchups) {
    for (const auto& [place, contender] : matchup.contenders) places.insert(place);
  }
  return places;
}

std::string describe_hardware(const std::vector<Matchup>& matchups,
                              const std::vector<StoredRun>& runs) {
  std::map<Matchup::Place, std::vector<std::string>> devices;
  for (const Matchup& matchup : matchups) {
    for (const auto& [place, contender] : matchup.contenders) {
      add_once(devices[place], contender.device);
    }
  }
  std::vector<std::string> pieces;
  for (const auto& [place, names] : devices) {
    pieces.push_back(fmt::format("{} ({})", join(names, " and "), place_label(place, runs)));
  }
  return "Measured on " + join(pieces, "; ");
}

LegendEntry look_of(const Matchup::Place& place, const std::vector<StoredRun>& runs) {
  const auto& [run, backend] = place;
  const int shape = static_cast<int>(runs.size() > 1 ? run : static_cast<std::size_t>(backend));
  return {place_label(place, runs), gnuplot::colour_of(backend), gnuplot::point_type(shape)};
}

Row overview_numbers(const Matchup& matchup, const Matchup::Place& place, const StoredRun& run) {
  const auto& [variant, device, compute] = matchup.contenders.at(place);
  const std::optional<Interval> interval = compute.confidence_interval();
  return {{"run", run.name()},
          {"algorithm", matchup.algorithm->name},
          {"problem", describe_problem(matchup)},
          {"backend", to_string(place.second)},
          {"variant", variant},
          {"median_ms", six_digits(compute.ms)},
          {"ci_low_ms", interval ? six_digits(interval->low) : ""},
          {"ci_high_ms", interval ? six_digits(interval->high) : ""},
          {"extrapolated", fmt::to_string(compute.extrapolated)},
          {"throttled", fmt::to_string(compute.caveats().throttled)}};
}

}  // namespace

Drawing draw_overview(const std::vector<Matchup>& matchups, const std::vector<StoredRun>& runs) {
  RowChart chart{.value_label = "compute time (ms)", .has_dots = true};
  CsvTable data{.columns = {"run", "algorithm", "problem", "backend", "variant", "median_ms",
                            "ci_low_ms", "ci_high_ms", "extrapolated", "throttled"}};
  Footnote footnote;
  for (const Matchup::Place& place : places_in(matchups)) {
    chart.legend.push_back(look_of(place, runs));
  }
  for (const Matchup& matchup : matchups) {
    const std::size_t first = chart.rows.size();
    for (const auto& [place, contender] : matchup.contenders) {
      const LegendEntry look = look_of(place, runs);
      const RowMark mark{contender.compute.ms, contender.compute.confidence_interval(),
                         time_label(contender), look.colour, look.point_type};
      chart.rows.push_back({.marks = {mark}});
      data.rows.push_back(overview_numbers(matchup, place, runs[place.first]));
      footnote.cover(mark.interval, contender.compute.caveats());
    }
    chart.rows[first].label = matchup.algorithm->name;
    chart.rows[first].starts_group = true;
  }
  if (chart.rows.size() < 2) return {};
  const Caption caption{kOverviewTitle,
                        "The variant is tuned, unless another is named. Each algorithm has a "
                        "problem of its own, so compare times only within an algorithm",
                        footnote.text(PlotSpec::Style::bars), describe_hardware(matchups, runs)};
  return {"overview", caption, std::bind_front(add_row_chart, chart), data};
}

Table tabulate_overview(const std::vector<Matchup>& matchups, const std::vector<StoredRun>& runs) {
  const std::set<Matchup::Place> places = places_in(matchups);
  Table table{.name = "overview",
              .title = kOverviewTitle,
              .detail = "compute time, with the speed-up over cpu in brackets",
              .rows = {{"algorithm", "problem"}},
              .text_columns = 2};
  for (const Matchup::Place& place : places) table.rows[0].push_back(place_label(place, runs));
  for (const Matchup& matchup : matchups) {
    Cells line{matchup.algorithm->name, describe_problem(matchup)};
    for (const Matchup::Place& place : places) {
      const auto found = matchup.contenders.find(place);
      line.push_back(found == matchup.contenders.end()
                         ? kNothing
                         : join({time_label(found->second), lead_over_cpu(matchup, place)}, " "));
    }
    table.rows.push_back(line);
  }
  return table;
}

}  // namespace triptych
