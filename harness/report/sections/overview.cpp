#include "harness/report/sections/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/figures/overview_chart.hpp"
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

std::string describe_problem(const ProblemTimes& times) {
  const Settings defaults = defaults_of(times.algorithm->parameters);
  std::vector<std::string> pieces;
  for (const Parameter& parameter : times.algorithm->parameters) {
    if (!is_worth_naming(parameter, times.problem, defaults)) continue;
    const std::string& value = times.problem.text(parameter.name);
    const bool is_extent = parameter.type == Parameter::Type::extent;
    pieces.push_back(parameter.name + " " + (is_extent ? extent_label(value) : value));
  }
  return join(pieces, ", ");
}

// "cuda", or "gl, in software, laptop"
std::string place_label(const ProblemTimes::Place& place, const std::vector<StoredRun>& runs) {
  const StoredRun& run = runs[place.first];
  return join({backend_label(place.second, run), runs.size() > 1 ? run.name() : ""}, ", ");
}

std::string lead_over_cpu(const ProblemTimes& times, const ProblemTimes::Place& place) {
  const auto cpu = times.by_place.find({place.first, Backend::cpu});
  if (cpu == times.by_place.end() || cpu->first == place) return "";
  const double lead = cpu->second.compute.ms / times.by_place.at(place).compute.ms;
  return fmt::format("({}×)", three_digits(lead));
}

std::string describe_hardware(const std::vector<ProblemTimes>& problems,
                              const std::vector<StoredRun>& runs) {
  std::map<ProblemTimes::Place, std::vector<std::string>> devices;
  for (const ProblemTimes& times : problems) {
    for (const auto& [place, time] : times.by_place) {
      add_once(devices[place], time.device);
    }
  }
  std::vector<std::string> pieces;
  for (const auto& [place, names] : devices) {
    pieces.push_back(fmt::format("{} ({})", join(names, " and "), place_label(place, runs)));
  }
  return "Measured on " + join(pieces, "; ");
}

// "no time for these problems in laptop", or nothing.
std::string name_absent_runs(const std::vector<ProblemTimes>& problems,
                             const std::vector<StoredRun>& runs) {
  const RunIndices shown = runs_in(problems);
  std::vector<std::string> absent;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (std::ranges::count(shown, run) == 0) absent.push_back(runs[run].name());
  }
  return absent.empty() ? "" : "no time for these problems in " + join(absent, " or ");
}

Row overview_numbers(const ProblemTimes& times, const ProblemTimes::Place& place,
                     const StoredRun& run) {
  const auto& [variant, device, compute] = times.by_place.at(place);
  const std::optional<Interval> interval = compute.confidence_interval();
  return {{"run", run.name()},
          {"algorithm", times.algorithm->name},
          {"problem", describe_problem(times)},
          {"backend", to_string(place.second)},
          {"variant", variant},
          {"median_ms", six_digits(compute.ms)},
          {"ci_low_ms", interval ? six_digits(interval->low) : ""},
          {"ci_high_ms", interval ? six_digits(interval->high) : ""},
          {"extrapolated", fmt::to_string(compute.extrapolated)},
          {"throttled", fmt::to_string(compute.caveats().throttled)}};
}

}  // namespace

Drawing draw_overview(const std::vector<ProblemTimes>& problems,
                      const std::vector<StoredRun>& runs) {
  CsvTable data{.columns = {"run", "algorithm", "problem", "backend", "variant", "median_ms",
                            "ci_low_ms", "ci_high_ms", "extrapolated", "throttled"}};
  Footnote footnote;
  for (const ProblemTimes& times : problems) {
    for (const auto& [place, time] : times.by_place) {
      data.rows.push_back(overview_numbers(times, place, runs[place.first]));
      footnote.cover(time.compute.confidence_interval(), time.compute.caveats());
    }
  }
  if (data.rows.size() < 2) return {};
  const std::string notes =
      "Each time is that of tuned at its fastest knobs, unless another variant is named. Compare "
      "times only within an algorithm.";
  const Caption caption{.title = kOverviewTitle,
                        .footnote = join({notes, footnote.text(PlotSpec::Style::bars)}, " "),
                        .hardware = describe_hardware(problems, runs)};
  return {"overview", caption, overview_chart(problems, runs), data};
}

Table tabulate_overview(const std::vector<ProblemTimes>& problems,
                        const std::vector<StoredRun>& runs) {
  const std::set<ProblemTimes::Place> places = places_in(problems);
  Table table{.name = "overview",
              .title = kOverviewTitle,
              .detail = join({"compute time, with the speed-up over cpu in brackets",
                              name_absent_runs(problems, runs)},
                             "; "),
              .rows = {{"algorithm", "problem"}},
              .text_columns = 2};
  for (const ProblemTimes::Place& place : places) table.rows[0].push_back(place_label(place, runs));
  for (const ProblemTimes& times : problems) {
    Cells line{times.algorithm->name, describe_problem(times)};
    for (const ProblemTimes::Place& place : places) {
      const auto found = times.by_place.find(place);
      line.push_back(found == times.by_place.end()
                         ? kNothing
                         : join({time_label(found->second), lead_over_cpu(times, place)}, " "));
    }
    table.rows.push_back(line);
  }
  return table;
}

}  // namespace triptych
