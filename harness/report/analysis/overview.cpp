#include "harness/report/analysis/overview.hpp"

#include <algorithm>
#include <tuple>

#include "harness/cases/case.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

using MatchupsByProblem = std::map<std::string, Matchup>;

auto merit_of(const Contender& contender) {
  return std::tuple(contender.variant == kLeadingVariant, -contender.compute.ms);
}

int count_unusual_choices(const Matchup& matchup) {
  const Settings defaults = defaults_of(matchup.algorithm->parameters);
  return std::ranges::count_if(matchup.algorithm->parameters, [&](const Parameter& parameter) {
    const bool is_choice = parameter.type == Parameter::Type::choice;
    return is_choice && matchup.problem.only({parameter.name}) != defaults.only({parameter.name});
  });
}

auto merit_of(const Matchup& matchup) {
  int leading = 0;
  int scaled = 0;
  double work = 0;
  for (const auto& [place, contender] : matchup.contenders) {
    leading += static_cast<int>(contender.variant == kLeadingVariant);
    scaled += static_cast<int>(contender.compute.extrapolated);
    work = std::max(work, contender.compute.throughput * contender.compute.ms);
  }
  const int unusual = count_unusual_choices(matchup);
  return std::tuple(leading, matchup.contenders.size(), -scaled, -unusual, work);
}

// A case with a `rate` is left out, since each backend then does another amount of work.
void enter(const std::vector<Row>& rows, std::size_t run, const Algorithm& algorithm,
           MatchupsByProblem& matchups) {
  const Row& row = rows.front();
  const Contender contender{cell(row, "variant"), cell(row, "device"), read_stage(rows, "compute")};
  if (!contender.compute.ok() || contender.compute.ms <= 0 || !cell(row, "rate").empty()) return;

  const Settings problem = settings_in(row, algorithm.parameters);
  const std::string key = to_string(problem) + " " + cell(row, "cache");
  Matchup& matchup = matchups.try_emplace(key, Matchup{&algorithm, problem}).first->second;
  const Matchup::Place place{run, parse_backend(cell(row, "backend"))};
  Contender& best = matchup.contenders.try_emplace(place, contender).first->second;
  if (merit_of(contender) > merit_of(best)) best = contender;
}

MatchupsByProblem matchups_of(const Algorithm& algorithm, const std::vector<StoredRun>& runs) {
  MatchupsByProblem matchups;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const TableRecord& record : runs[run].manifest().tables) {
      if (record.algorithm != algorithm.name || record.is_tuning) continue;
      const ResultTable table = runs[run].table(record.name);
      for (const std::vector<Row>& rows : table.cases()) enter(rows, run, algorithm, matchups);
    }
  }
  return matchups;
}

}  // namespace

std::vector<Matchup> find_matchups(const std::vector<StoredRun>& runs,
                                   const std::vector<Algorithm>& algorithms) {
  std::vector<Matchup> chosen;
  for (const Algorithm& algorithm : algorithms) {
    const MatchupsByProblem all = matchups_of(algorithm, runs);
    if (all.empty()) continue;
    const auto merit = [](const auto& entry) { return merit_of(entry.second); };
    chosen.push_back(std::ranges::max_element(all, {}, merit)->second);
  }
  return chosen;
}

}  // namespace triptych
