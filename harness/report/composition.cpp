#include "harness/report/composition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/sections/ceilings.hpp"
#include "harness/report/sections/machine.hpp"
#include "harness/report/sections/peers.hpp"
#include "harness/report/sections/study.hpp"
#include "harness/report/sections/summary.hpp"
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

void require_baseline(const std::string& baseline, const std::vector<SharedTable>& tables,
                      const std::vector<Algorithm>& algorithms) {
  std::set<std::string> choices;
  for (const SharedTable& table : tables) {
    if (table.record.is_tuning) continue;
    for (const std::string& name : baselines_of(table, algorithms))
      choices.insert("'" + name + "'");
  }
  if (choices.contains("'" + baseline + "'")) return;
  if (choices.empty())
    throw bad_input("`baseline`: it needs a sweep or study with times of two series");
  throw bad_input(fmt::format("`baseline`: no series '{}' can be compared here; choose from {}",
                              baseline, join({choices.begin(), choices.end()}, ", ")));
}

class Composer {
 public:
  Composer(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms)
      : runs_(runs), algorithms_(algorithms), summary_(runs, algorithms) {}

  Composition compose(const std::string& baseline) {
    const std::vector<SharedTable> tables = share_tables(runs_);
    if (!baseline.empty()) require_baseline(baseline, tables, algorithms_);
    add_section(describe_machines(runs_), "machine");
    for (const SharedTable& table : tables) add_results(table, baseline);
    for (const StoredRun& run : runs_) {
      add_section_of(run, describe_peers(run), "peers");
      add_section_of(run, describe_ceilings(run, algorithms_), "ceilings");
      for (const std::string& gap : run.gaps()) {
        composition_.gaps.push_back(join({runs_.size() > 1 ? run.name() : "", gap}, ": "));
      }
    }
    put_opening_in_front();
    return composition_;
  }

 private:
  void put_opening_in_front() {
    Document& document = composition_.document;
    const Document details = std::exchange(document, {Heading{1, kReportTitle}});
    const Section summary = summary_.describe(composition_.gaps);
    composition_.summary = summary.brief;
    add_section(summary, "summary");
    const std::size_t opening = document.size();
    append(details, document);

    Contents contents;
    for (const Block& block : document) {
      const auto* heading = std::get_if<Heading>(&block);
      if (heading != nullptr && heading->level == 2) contents.titles.push_back(heading->text);
    }
    document.insert(document.begin() + opening, contents);
  }

  // The runs' names in parentheses, or empty if `some` has all the runs.
  [[nodiscard]] std::string whose(const std::vector<const StoredRun*>& some) const {
    std::vector<std::string> names;
    for (const StoredRun* run : some) names.push_back(run->name());
    return some.size() == runs_.size() ? "" : " (" + join(names, ", ") + ")";
  }

  void add_results(const SharedTable& table, const std::string& baseline) {
    const TableRecord& record = table.record;
    Section section = record.is_tuning
                          ? describe_tuning(*table.runs.front(), record,
                                            find_algorithm(algorithms_, record.algorithm))
                          : describe_study(table, algorithms_, baseline);
    section.title += whose(table.runs);
    append({List{record.name + ".csv comes from:", record.commands}}, section.body);
    summary_.add(table, section);
    add_section(section, record.name);
    if (section.brief.empty()) return;
    Document& brief = composition_.briefs[record.name] = {Heading{2, section.title}};
    append(section.brief, brief);
  }

  void add_section_of(const StoredRun& run, Section section, const std::string& stem) {
    section.title += whose({&run});
    add_section(section, stem);
  }

  void add_section(Section section, const std::string& stem) {
    if (section.body.empty()) return;
    for (Block& block : section.body) {
      if (auto* table = std::get_if<Table>(&block)) {
        table->name = take_name(table->name.empty() ? stem : table->name, table_names_);
      }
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
  Summary summary_;
  std::set<std::string> table_names_;
  std::set<std::string> drawing_names_;
};

}  // namespace

Composition compose(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms,
                    const std::string& baseline) {
  return Composer(runs, algorithms).compose(baseline);
}

}  // namespace triptych
