#include "harness/report/analysis/overview.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "harness/cases/case.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

using TimesByProblem = std::map<std::string, ProblemTimes>;

auto rank_of(const BackendTime& time) {
  return std::tuple(time.variant == kLeadingVariant, -time.compute.ms);
}

bool is_unusual(const ProblemTimes& times, const Parameter& parameter) {
  const Settings defaults = defaults_of(times.algorithm->parameters);
  return times.problem.only({parameter.name}) != defaults.only({parameter.name});
}

// The work is derived from rounded figures, so problems are compared in steps of one per cent.
double size_class(double work) {
  return std::round(100 * std::log(work));
}

auto rank_of(const ProblemTimes& times) {
  int leading = 0;
  int scaled = 0;
  double work = 0;
  for (const auto& [place, time] : times.by_place) {
    leading += static_cast<int>(time.variant == kLeadingVariant);
    scaled += static_cast<int>(time.compute.extrapolated);
    work = std::max(work, time.compute.throughput * time.compute.ms);
  }
  int unusual_choices = 0;
  int unusual_settings = 0;
  for (const Parameter& parameter : times.algorithm->parameters) {
    if (!is_unusual(times, parameter)) continue;
    unusual_choices += static_cast<int>(parameter.type == Parameter::Type::choice);
    ++unusual_settings;
  }
  return std::tuple(leading, times.by_place.size(), -scaled, -unusual_choices, size_class(work),
                    -unusual_settings);
}

// A case with a `rate` is left out, since each backend then does another amount of work.
void enter(const std::vector<Row>& rows, std::size_t run, const Algorithm& algorithm,
           TimesByProblem& problems) {
  const Row& row = rows.front();
  const BackendTime time{cell(row, "variant"), cell(row, "device"), read_stage(rows, "compute")};
  if (!time.compute.ok() || time.compute.ms <= 0 || !cell(row, "rate").empty()) return;

  const Settings problem = settings_in(row, algorithm.parameters);
  const std::string key = to_string(problem) + " " + cell(row, "cache");
  ProblemTimes& times = problems.try_emplace(key, ProblemTimes{&algorithm, problem}).first->second;
  const ProblemTimes::Place place{run, parse_backend(cell(row, "backend"))};
  BackendTime& best = times.by_place.try_emplace(place, time).first->second;
  if (rank_of(time) > rank_of(best)) best = time;
}

TimesByProblem times_by_problem(const Algorithm& algorithm, const std::vector<StoredRun>& runs) {
  TimesByProblem problems;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const TableRecord& record : runs[run].manifest().tables) {
      if (record.algorithm != algorithm.name || record.is_tuning) continue;
      const ResultTable table = runs[run].table(record.name);
      for (const std::vector<Row>& rows : table.cases()) enter(rows, run, algorithm, problems);
    }
  }
  return problems;
}

}  // namespace

std::vector<ProblemTimes> find_overview(const std::vector<StoredRun>& runs,
                                        const std::vector<Algorithm>& algorithms) {
  std::vector<ProblemTimes> chosen;
  for (const Algorithm& algorithm : algorithms) {
    const TimesByProblem all = times_by_problem(algorithm, runs);
    if (all.empty()) continue;
    const auto rank = [](const auto& entry) { return rank_of(entry.second); };
    chosen.push_back(std::ranges::max_element(all, {}, rank)->second);
  }
  return chosen;
}

std::set<ProblemTimes::Place> places_in(const std::vector<ProblemTimes>& problems) {
  std::set<ProblemTimes::Place> places;
  for (const ProblemTimes& times : problems) {
    for (const auto& [place, time] : times.by_place) places.insert(place);
  }
  return places;
}

RunIndices runs_in(const std::vector<ProblemTimes>& problems) {
  RunIndices shown;
  for (const auto& [run, backend] : places_in(problems)) add_once(shown, run);
  return shown;
}

}  // namespace triptych
