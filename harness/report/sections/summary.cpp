#include "harness/report/sections/summary.hpp"

#include <fmt/core.h>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/overview.hpp"
#include "harness/report/sections/peers.hpp"
#include "harness/report/sections/tuning.hpp"

namespace triptych {
namespace {

Paragraph explain_marks() {
  return {fmt::format(
      "Each time is a median, from runs whose results passed their check. {} marks one that was "
      "scaled from a shorter run, and {} one during which the GPU was throttled. Beside a "
      "published time, the factor in brackets is that time over ours.",
      kExtrapolatedMark, kThrottledMark)};
}

List list_notes(const std::vector<StoredRun>& runs) {
  List list{"Notes:", {}};
  for (const StoredRun& run : runs) {
    const std::string name = runs.size() > 1 ? run.name() : "";
    for (const std::string& note : run.notes()) list.items.push_back(join({name, note}, ": "));
  }
  return list;
}

// So that it fits a terminal's width.
Table without_problems(Table table) {
  for (Cells& line : table.rows) line.erase(line.begin() + 1);
  --table.text_columns;
  return table;
}

}  // namespace

void Summary::add(const SharedTable& table, const Section& section) {
  std::size_t timed = 0;
  std::size_t untimed = 0;
  for (const StoredRun* run : table.runs) {
    const ResultTable results = run->table(table.record.name);
    for (const std::vector<Row>& rows : results.cases()) {
      ++(cell(rows.front(), "status") == "ok" ? timed : untimed);
    }
  }
  cases_.rows.push_back({section.title, std::to_string(timed), std::to_string(untimed)});
  timed_cases_ += timed;
  untimed_cases_ += untimed;
  for (std::size_t run = 0; run < section.verdicts.size(); ++run) {
    const std::string name = runs_.size() > 1 ? table.runs[run]->name() : "";
    claims_.add(table.record.name, name, section.verdicts[run]);
  }
}

Section Summary::describe(const std::vector<std::string>& gaps) const {
  const std::vector<ProblemTimes> problems = find_overview(runs_, algorithms_);
  const Table overview = tabulate_overview(problems, runs_);
  Document counts = claims_.counts();
  if (timed_cases_ + untimed_cases_ > 0) {
    counts.emplace_back(Paragraph{
        fmt::format("Cases: {} timed, and {} without a time.", timed_cases_, untimed_cases_)});
  }

  Section section{.title = "Summary"};
  append({List{"This report is not whole:", gaps}}, section.body);
  append(counts, section.body);
  section.brief = section.body;
  append({without_problems(overview)}, section.brief);
  append({draw_overview(problems, runs_), overview, list_notes(runs_)}, section.body);
  for (const StoredRun& run : runs_) {
    Table peers = tabulate_closest_contests(run);
    if (runs_.size() > 1) peers.title += ", on " + run.name();
    append({peers}, section.body);
    append({peers}, section.brief);
  }
  const Table gains = tabulate_gains(runs_, algorithms_);
  append({gains}, section.body);
  append({without_problems(gains)}, section.brief);
  append(claims_.details(), section.body);
  append({cases_}, section.body);
  if (!section.body.empty()) section.body.emplace_back(explain_marks());
  return section;
}

}  // namespace triptych
