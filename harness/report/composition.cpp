#include "harness/report/composition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/ceilings.hpp"
#include "harness/report/sections/machine.hpp"
#include "harness/report/sections/peers.hpp"
#include "harness/report/sections/study.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/results/run_folder.hpp"

namespace triptych {
namespace {

// Equal for tables that can stand side by side. A tuning stands alone.
std::string grouping_key(const TableRecord& record, const StoredRun& run) {
  if (record.is_tuning) return join({record.name, run.name()}, "\n");
  if (!record.is_study()) return record.name;
  const Path definition = study_path(run.folders_with(record.name).front(), record.name);
  return join({record.name, record.scale, record.settings, read_text(definition)}, "\n");
}

std::vector<SharedTable> share_tables(const std::vector<StoredRun>& runs) {
  std::vector<SharedTable> tables;
  std::map<std::string, std::size_t> places;
  for (const StoredRun& run : runs) {
    for (const TableRecord& record : run.manifest().tables) {
      const auto [place, is_new] = places.emplace(grouping_key(record, run), tables.size());
      if (is_new) tables.push_back({record});
      SharedTable& table = tables[place->second];
      table.runs.push_back(&run);
      for (const std::string& command : record.commands) add_once(table.record.commands, command);
    }
  }
  return tables;
}

// A line of the summary: the counts of cases with and without a time, and of each verdict.
Cells summarize(const SharedTable& table, const Section& section) {
  std::map<bool, int> cases;
  for (const StoredRun* run : table.runs) {
    const ResultTable results = run->table(table.record.name);
    for (const std::vector<Row>& rows : results.cases()) {
      ++cases[cell(rows.front(), "status") == "ok"];
    }
  }
  std::map<Outcome, int> outcomes;
  for (const Block& block : section.body) {
    if (!std::holds_alternative<Verdicts>(block)) continue;
    for (const Verdict& verdict : std::get<Verdicts>(block).verdicts) ++outcomes[verdict.outcome];
  }
  const bool has_claims = !outcomes.empty();
  Cells line{section.title, std::to_string(cases[true]), std::to_string(cases[false])};
  for (const Outcome outcome : {Outcome::holds, Outcome::does_not_hold, Outcome::cannot_tell}) {
    line.push_back(has_claims ? std::to_string(outcomes[outcome]) : kNothing);
  }
  return line;
}

class Composer {
 public:
  Composer(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms)
      : runs_(runs), algorithms_(algorithms) {}

  Composition compose() {
    add_section(describe_machines(runs_), "machine");
    for (const SharedTable& table : share_tables(runs_)) add_results(table);
    for (const StoredRun& run : runs_) {
      add_section_of(run, describe_peers(run), "peers");
      add_section_of(run, describe_ceilings(run, algorithms_), "ceilings");
      for (const std::string& gap : run.gaps()) {
        composition_.gaps.push_back(join({runs_.size() > 1 ? run.name() : "", gap}, ": "));
      }
    }
    const Document sections = std::exchange(composition_.document, {Heading{1, kReportTitle}});
    add_section(describe_summary(), "summary");
    append(sections, composition_.document);
    return composition_;
  }

 private:
  // The runs' names in parentheses, or empty if `some` has all the runs.
  [[nodiscard]] std::string whose(const std::vector<const StoredRun*>& some) const {
    std::vector<std::string> names;
    for (const StoredRun* run : some) names.push_back(run->name());
    return some.size() == runs_.size() ? "" : " (" + join(names, ", ") + ")";
  }

  void add_results(const SharedTable& table) {
    const TableRecord& record = table.record;
    Section section = record.is_tuning
                          ? describe_tuning(*table.runs.front(), record,
                                            find_algorithm(algorithms_, record.algorithm))
                          : describe_study(table, algorithms_);
    section.title += whose(table.runs);
    append({List{record.name + ".csv comes from:", record.commands}}, section.body);
    overview_.push_back(summarize(table, section));
    add_section(section, record.name);
    Document& brief = composition_.briefs[record.name] = {Heading{2, section.title}};
    append(section.brief, brief);
  }

  [[nodiscard]] Section describe_summary() const {
    if (overview_.empty() && composition_.gaps.empty()) return {};
    Table table{
        .title = "Cases and claims",
        .rows = {{"", "timed", "without a time", "claims that hold", "do not hold", "cannot tell"}},
        .text_columns = 1};
    table.rows.insert(table.rows.end(), overview_.begin(), overview_.end());
    if (std::ranges::all_of(overview_, [](const Cells& line) { return line.back() == kNothing; })) {
      table.title = "Cases";
      for (Cells& line : table.rows) line.resize(3);
    }
    const Paragraph key{fmt::format(
        "Each time is a median, from runs whose results passed their check. {} marks one that was "
        "scaled from a shorter run, and {} one during which the GPU was throttled. A factor in "
        "brackets is the published time over ours.",
        kExtrapolatedMark, kThrottledMark)};
    return {.title = "Summary",
            .body = {List{"This report is not whole:", composition_.gaps}, table, key}};
  }

  void add_section_of(const StoredRun& run, Section section, const std::string& stem) {
    section.title += whose({&run});
    add_section(section, stem);
  }

  void add_section(Section section, const std::string& stem) {
    if (section.body.empty()) return;
    for (Block& block : section.body) {
      if (auto* table = std::get_if<Table>(&block)) table->name = take_name(stem, table_names_);
      if (auto* drawing = std::get_if<Drawing>(&block)) {
        drawing->name = take_name(drawing->name, drawing_names_);
      }
    }
    append({Heading{2, section.title}}, composition_.document);
    append(section.body, composition_.document);
  }

  // A name that is safe in a link and in LaTeX. Duplicates get a number.
  static std::string take_name(std::string stem, std::set<std::string>& taken) {
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
    std::string name = stem;
    for (int number = 2; !taken.insert(name).second; ++number) {
      name = fmt::format("{}-{}", stem, number);
    }
    return name;
  }

  const std::vector<StoredRun>& runs_;
  const std::vector<Algorithm>& algorithms_;
  Composition composition_;
  std::vector<Cells> overview_;
  std::set<std::string> table_names_;
  std::set<std::string> drawing_names_;
};

}  // namespace

Composition compose(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms) {
  return Composer(runs, algorithms).compose();
}

}  // namespace triptych
