#include "harness/report/analysis/comparison.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

struct StoredCase {
  const Algorithm* algorithm;
  std::string variant;
  Settings problem;  // with the conditions
  Settings knobs;
  std::vector<Row> rows;
  bool on_cpu;

  [[nodiscard]] std::string without_knobs() const {
    return join({algorithm->name, variant, to_string(problem)}, " ");
  }
  [[nodiscard]] std::string with_knobs() const {
    return join({without_knobs(), to_string(knobs)}, " ");
  }
};

StoredCase to_case(const std::vector<Row>& rows, const Algorithm& algorithm,
                   const MachineRecord& machine) {
  const Row& row = rows.front();
  const auto device = machine.devices.find(cell(row, "backend"));
  const bool software = device != machine.devices.end() && device->second.software;
  return {.algorithm = &algorithm,
          .variant = label_of(row),
          .problem =
              settings_in(row, algorithm.parameters).with(settings_in(row, condition_parameters())),
          .knobs = settings_in(row, knob_parameters(algorithm)),
          .rows = rows,
          .on_cpu = software || cell(row, "backend") == "cpu"};
}

// A case that several studies share counts once. Tunings have too few samples to compare.
std::vector<StoredCase> cases_of(const StoredRun& run, const std::vector<Algorithm>& algorithms) {
  std::vector<StoredCase> cases;
  std::set<std::string> seen;
  for (const TableRecord& record : run.manifest().tables) {
    if (record.is_tuning) continue;
    const Algorithm& algorithm = find_algorithm(algorithms, record.algorithm);
    const ResultTable table = run.table(record.name);
    for (const std::vector<Row>& rows : table.cases()) {
      StoredCase subject = to_case(rows, algorithm, run.manifest().machine);
      if (seen.insert(subject.with_knobs()).second) cases.push_back(std::move(subject));
    }
  }
  return cases;
}

using Partners = std::map<const StoredCase*, const StoredCase*>;
using Key = std::string (StoredCase::*)() const;

// Pairs the cases that have no partner yet, wherever a key has just one on either side.
void pair_by(Key key, const std::vector<StoredCase>& before, const std::vector<StoredCase>& after,
             Partners& partners) {
  std::map<std::string, std::array<std::vector<const StoredCase*>, 2>> sides;
  for (const StoredCase& subject : before) {
    if (!partners.contains(&subject)) sides[(subject.*key)()][0].push_back(&subject);
  }
  for (const StoredCase& subject : after) {
    if (!partners.contains(&subject)) sides[(subject.*key)()][1].push_back(&subject);
  }
  for (const auto& [text, found] : sides) {
    if (found[0].size() != 1 || found[1].size() != 1) continue;
    partners[found[0].front()] = found[1].front();
    partners[found[1].front()] = found[0].front();
  }
}

std::vector<std::string> unpaired(const std::vector<StoredCase>& cases, const Partners& partners) {
  std::vector<std::string> descriptions;
  for (const StoredCase& subject : cases) {
    if (!partners.contains(&subject)) descriptions.push_back(subject.with_knobs());
  }
  return descriptions;
}

Settings shared_settings(const StoredCase& before, const StoredCase& after) {
  Settings settings = before.problem.with(before.knobs).with(after.knobs);
  for (const auto& [knob, value] : before.knobs.values()) {
    if (settings.text(knob) != value) {
      settings.set(knob, join({value, settings.text(knob)}, kBecomes));
    }
  }
  return settings;
}

// A case without times has only `compute`, whichever stages are asked about.
void compare_cases(const StoredCase& before, const StoredCase& after,
                   std::vector<std::string> stages, std::vector<ComparedStage>& compared) {
  const bool both_ran =
      read_stage(before.rows, "compute").ok() && read_stage(after.rows, "compute").ok();
  if (stages.empty() && both_ran) {
    for (const Row& row : before.rows) stages.push_back(cell(row, "stage"));
  }
  if (!both_ran) stages = {"compute"};
  for (const std::string& stage : stages) {
    const Reading old_time = read_stage(before.rows, stage);
    const Reading new_time = read_stage(after.rows, stage);
    if (both_ran && (old_time.ms <= 0 || new_time.ms <= 0)) continue;
    const bool on_host = stage == "startup" || stage == "setup" || stage == "total";
    const bool on_cpu = before.on_cpu || after.on_cpu || on_host;
    compared.push_back({before.algorithm, before.variant, shared_settings(before, after), stage,
                        old_time, new_time, on_cpu});
  }
}

void judge_changes(std::vector<ComparedStage>& stages) {
  std::map<bool, std::vector<double>> ratios;  // by whether they are on the wall clock
  for (const ComparedStage& each : stages) {
    if (!each.before.ok() || !each.after.ok()) continue;
    ratios[each.on_wall_clock].push_back(each.after.ms / each.before.ms);
  }
  for (const bool on_wall_clock : {false, true}) {
    const NoiseSources noise_sources{on_wall_clock, stages.size(),
                                     scatter_of(ratios[on_wall_clock])};
    for (ComparedStage& each : stages) {
      if (each.on_wall_clock != on_wall_clock) continue;
      each.ratio = compare_times(each.before, each.after, noise_sources);
    }
  }
}

}  // namespace

Comparison compare_runs(const StoredRun& before, const StoredRun& after,
                        const std::vector<std::string>& stages,
                        const std::vector<Algorithm>& algorithms) {
  const std::vector<StoredCase> old_cases = cases_of(before, algorithms);
  const std::vector<StoredCase> new_cases = cases_of(after, algorithms);
  Partners partners;
  pair_by(&StoredCase::with_knobs, old_cases, new_cases, partners);
  pair_by(&StoredCase::without_knobs, old_cases, new_cases, partners);

  Comparison comparison{.only_before = unpaired(old_cases, partners),
                        .only_after = unpaired(new_cases, partners)};
  for (const StoredCase& subject : old_cases) {
    if (!partners.contains(&subject)) continue;
    compare_cases(subject, *partners.at(&subject), stages, comparison.stages);
  }
  judge_changes(comparison.stages);
  return comparison;
}

}  // namespace triptych
