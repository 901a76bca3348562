#include "harness/report/sections/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxListed = 5;

std::string time_or_status(const Reading& reading) {
  if (!reading.ok()) return reading.status;
  return format_time(reading.ms) + marks_of(reading.caveats());
}

struct SettingGroups {
  AxisNames columns;  // the settings that tell cases apart, and the knobs that have changed
  Settings common;
};

SettingGroups divide_settings(const std::vector<ComparedStage>& stages) {
  const Algorithm& algorithm = *stages.front().algorithm;
  std::vector<Settings> cases;
  for (const ComparedStage& each : stages) {
    cases.push_back(each.settings.with({{kSeriesAxis, each.variant}}));
  }
  SettingGroups groups{.columns = distinguishing_settings(cases, algorithm, {kSeriesAxis})};
  for (const std::string& name : names_of(case_parameters(algorithm))) {
    const std::vector<Settings> values = distinct(cases, {name});
    const bool changed = std::ranges::any_of(values, [](const Settings& value) {
      return to_string(value).find(kBecomes) != std::string::npos;
    });
    if (values.size() == 1) groups.common = groups.common.with(values.front());
    if (values.size() > 1 && changed) add_once(groups.columns, name);
  }
  return groups;
}

Table table_of(const std::vector<ComparedStage>& stages) {
  const auto [varying, common] = divide_settings(stages);
  Cells header = varying;
  header.insert(header.begin(), "variant");
  header.insert(header.end(), {"stage", "old", "new", "new/old", "noise", "verdict"});
  Table table{.title = stages.front().algorithm->name,
              .detail = to_string(common),
              .rows = {header},
              .text_columns = varying.size() + 2};
  for (const ComparedStage& compared : stages) {
    Cells& row = table.rows.emplace_back(Cells{compared.variant});
    for (const std::string& name : varying) {
      row.push_back(compared.settings.has(name) ? compared.settings.text(name) : "");
    }
    const auto& [change, value, noise, cause] = compared.ratio;
    row.insert(row.end(),
               {compared.stage, time_or_status(compared.before), time_or_status(compared.after),
                value > 0 ? fmt::format("{:#.4g}", value) : kNothing,
                value > 0 ? fmt::format("{:.1f} %", 100 * noise) : kNothing,
                join({to_string(change), cause}, ": ")});
  }
  return table;
}

List list_unpaired(const std::string& run, std::vector<std::string> cases) {
  const std::string lead =
      fmt::format("Only the {} run has {}:", run, counted(cases.size(), "case"));
  if (cases.size() > kMaxListed) {
    cases.resize(kMaxListed);
    cases.emplace_back("and more, which `json` lists");
  }
  return {lead, cases};
}

std::string tally(const std::vector<ComparedStage>& stages) {
  std::map<Change, int> counts{{Change::faster, 0}, {Change::slower, 0}};
  for (const ComparedStage& compared : stages) ++counts[compared.ratio.change];
  std::vector<std::string> pieces;
  for (const auto& [change, count] : counts) {
    pieces.push_back(fmt::format("{} {}", count, to_string(change)));
  }
  return join(pieces, ", ") + ".";
}

}  // namespace

Block describe_differences(const std::vector<Cells>& differences) {
  if (differences.empty()) {
    return Paragraph{"The two runs are of the same build, on the same machine."};
  }
  Table table{.title = "What differs", .rows = differences, .text_columns = 3};
  table.rows.insert(table.rows.begin(), {"", "old", "new"});
  return table;
}

Document describe_comparison(const Comparison& comparison) {
  Document document;
  std::map<std::string, std::vector<ComparedStage>> by_algorithm;
  for (const ComparedStage& each : comparison.stages) {
    by_algorithm[each.algorithm->name].push_back(each);
  }
  for (const auto& [algorithm, stages] : by_algorithm) document.emplace_back(table_of(stages));
  append({list_unpaired("old", comparison.only_before), list_unpaired("new", comparison.only_after),
          Paragraph{tally(comparison.stages)}},
         document);
  return document;
}

}  // namespace triptych
