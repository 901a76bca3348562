#include "harness/report/sections/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/analysis/knob_effects.hpp"
#include "harness/report/figures/heat_map.hpp"
#include "harness/report/figures/progress.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/reading.hpp"
#include "harness/results/rows.hpp"
#include "harness/tune/winners.hpp"

namespace triptych {
namespace {

using Cases = std::vector<std::vector<Row>>;

std::string gain_of(const Row& winner) {
  if (cell(winner, "status") != "ok") return cell(winner, "status");
  const std::string verdict = cell(winner, "verdict");
  if (verdict.empty()) return "not compared";
  const double gain = number_in(winner, "gain_percent");
  // Rounded up, so that none reads as 0.
  const double uncertainty = std::ceil(10 * number_in(winner, "uncertainty_percent")) / 10;
  if (verdict == kFaster && cell(winner, "objective") == "energy") {
    return fmt::format("{:.1f} ± {:.1f} % more work per joule", gain, uncertainty);
  }
  if (verdict == kFaster && gain >= 100) {
    return fmt::format("{:.1f} ± {:.1f} times as fast", 1 + gain / 100,
                       std::ceil(uncertainty / 10) / 10);
  }
  if (verdict == kFaster) return fmt::format("{:.1f} ± {:.1f} % faster", gain, uncertainty);
  return fmt::format(
      "{} (rival {:+.1f} ± {:.1f} %)",
      verdict == kAsGood ? "the default is as good" : "too noisy to leave the default", gain,
      uncertainty);
}

// Knobs are found by name, since this build may lack the winner's backend.
std::string size_of(const Row& winner, const Algorithm& algorithm) {
  const Settings own = knobs_in(winner, "default");
  std::vector<Knob> knobs;
  for (const Variant& variant : algorithm.variants) {
    for (const Knob& knob : variant.knobs) {
      if (own.has(knob.parameter.name)) knobs.push_back(knob);
    }
  }
  return settings_label(settings_in(winner, tuning_parameters(algorithm, knobs)));
}

Cells winner_line(const Row& winner) {
  const auto time_in = [&](const char* column) {
    if (cell(winner, column).empty()) return std::string(kNothing);
    return format_time(number_in(winner, column)) + marks_in(winner);
  };
  const auto number_with = [&](const char* column, const char* unit,
                               double factor = 1) -> std::string {
    if (cell(winner, column).empty()) return kNothing;
    return join({fmt::format("{:.0f}", factor * number_in(winner, column)), unit}, " ");
  };
  const auto energy_in = [&](const char* column) -> std::string {
    return cell(winner, column).empty() ? kNothing
                                        : three_digits(number_in(winner, column)) + " mJ";
  };
  return {label_of(winner),
          settings_label(knobs_in(winner, "winner")),
          gain_of(winner),
          time_in("median_ms"),
          time_in("default_ms"),
          cell(winner, "tried") + " of " + cell(winner, "candidates"),
          number_with("registers", ""),
          number_with("spill_bytes", "B"),
          number_with("occupancy", "%", 100),
          energy_in("energy_mj"),
          energy_in("default_energy_mj")};
}

// Only some backends tell the figures from `first` on.
void drop_empty_columns(Table& table, std::size_t first) {
  for (std::size_t column = table.rows.front().size(); column-- > first;) {
    const auto is_empty = [&](const Cells& line) { return line[column] == kNothing; };
    if (!std::ranges::all_of(std::span(table.rows).subspan(1), is_empty)) continue;
    for (Cells& line : table.rows) line.erase(line.begin() + column);
  }
}

Document describe_problem(const std::vector<Row>& winners, const Algorithm& algorithm) {
  Table table{.title = "The best knobs for " + algorithm.name,
              .detail = size_of(winners.front(), algorithm),
              .rows = {{"variant", "winner", "gain", "time", "default", "tried", "registers",
                        "spills", "occupancy", "energy", "default's energy"}},
              .text_columns = 3};
  List notes{"Notes:"};
  for (const Row& winner : winners) {
    table.rows.push_back(winner_line(winner));
    const std::string note = join({cell(winner, "note"), throttle_note(winner)}, "; ");
    if (!note.empty()) notes.items.push_back(label_of(winner) + ": " + note);
  }
  drop_empty_columns(table, 6);
  return {table, notes};
}

// The knobs of each stage, other than those that were fixed.
std::map<std::string, AxisNames> searched_knobs(const Row& winner, const Algorithm& algorithm) {
  const Settings usual = knobs_in(winner, "default");
  const Settings fixed = knobs_in(winner, "fixed");
  std::map<std::string, AxisNames> by_stage;
  for (const Variant& variant : algorithm.variants) {
    for (const Knob& knob : variant.knobs) {
      const std::string& name = knob.parameter.name;
      if (usual.has(name) && !fixed.has(name)) add_once(by_stage[knob.stage], name);
    }
  }
  return by_stage;
}

// The other knobs were fixed while `knobs` were searched, so the candidates are the largest set of
// cases that agree in the other knobs.
std::vector<HeatMap::Candidate> candidates_of(const Cases& cases, const Row& winner,
                                              const std::string& stage, const AxisNames& knobs,
                                              const Algorithm& algorithm) {
  const std::vector<std::string> columns = winner_columns(algorithm);
  std::map<std::string, std::vector<HeatMap::Candidate>> by_other_knobs;
  for (const std::vector<Row>& rows : cases) {
    const Reading reading = read_stage(rows, stage);
    if (case_key(rows.front(), columns) != case_key(winner, columns) || reading.status.empty()) {
      continue;
    }
    const Settings own = settings_in(rows.front(), knob_parameters(algorithm));
    Settings others = own;
    for (const std::string& knob : knobs) others.erase(knob);
    by_other_knobs[to_string(others)].push_back(
        {own, reading.ms, reading.status, reading.caveats().throttled});
  }
  if (by_other_knobs.empty()) return {};
  const auto count = [](const auto& set) { return set.second.size(); };
  return std::ranges::max_element(by_other_knobs, {}, count)->second;
}

Table describe_effects(const std::vector<KnobEffect>& effects, const Row& winner,
                       const std::string& variant) {
  Table table{
      .title = "Which knobs matter for " + variant,
      .detail = "the slowest over the fastest, among candidates that differ in one knob alone",
      .rows = {{"knob", "winner", "typical", "largest", "sets"}},
      .text_columns = 2};
  for (const KnobEffect& effect : effects) {
    table.rows.push_back({effect.knob, knobs_in(winner, "winner").text(effect.knob),
                          fmt::format("{:.2f}×", effect.typical_ratio),
                          fmt::format("{:.2f}×", effect.largest_ratio),
                          std::to_string(effect.sets)});
  }
  return table;
}

// With many knobs, the heat map shows those that matter most.
Document describe_search(HeatMap map, const Row& winner, const std::string& variant) {
  constexpr std::size_t kFewKnobs = 2;
  constexpr std::size_t kFewCandidates = 20;
  Document document;
  const std::vector<KnobEffect> effects = find_knob_effects(map.knobs, map.candidates);
  if (map.knobs.size() > 1 && !effects.empty())
    document.emplace_back(describe_effects(effects, winner, variant));
  if (map.knobs.size() > kFewKnobs) {
    std::ranges::stable_sort(map.knobs, {}, [&](const std::string& knob) {
      return std::ranges::find(effects, knob, &KnobEffect::knob);
    });
  }
  document.emplace_back(to_drawing(map));
  if (map.candidates.size() > kFewCandidates)
    document.emplace_back(draw_progress(map, variant + ": the best time so far"));
  return document;
}

Document describe_searches(const Cases& cases, const Row& winner, const Algorithm& algorithm) {
  Document maps;
  if (cell(winner, "status") != "ok") return maps;
  const bool settled = cell(winner, "verdict") == kFaster || cell(winner, "verdict") == kAsGood;
  for (const auto& [stage, knobs] : searched_knobs(winner, algorithm)) {
    const std::string variant = algorithm.name + " " + label_of(winner);
    const HeatMap map{
        .name = join({variant, knobs.front()}, " "),
        .caption = {.title = fmt::format("{}: {} over the best", variant, stage_label(stage)),
                    .subtitle = join(
                        {size_of(winner, algorithm), settings_label(knobs_in(winner, "fixed"))},
                        ", "),
                    .hardware = "Measured on " + cell(winner, "device")},
        .backend = parse_backend(cell(winner, "backend")),
        .knobs = knobs,
        .candidates = candidates_of(cases, winner, stage, knobs, algorithm),
        .winner = settled ? std::optional(knobs_in(winner, "winner")) : std::nullopt,
        .usual = knobs_in(winner, "default")};
    append(describe_search(map, winner, variant), maps);
  }
  return maps;
}

}  // namespace

std::string describe_outcome(const Row& winner) {
  return join({settings_label(knobs_in(winner, "winner")), gain_of(winner)}, ": ");
}

Document describe_winners(const std::vector<Row>& winners, const Algorithm& algorithm) {
  std::vector<std::string> sizes;
  for (const Row& winner : winners) add_once(sizes, size_of(winner, algorithm));
  Document document;
  for (const std::string& size : sizes) {
    std::vector<Row> own = winners;
    std::erase_if(own, [&](const Row& winner) { return size_of(winner, algorithm) != size; });
    append(describe_problem(own, algorithm), document);
  }
  return document;
}

Table tabulate_gains(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms) {
  Table table{.name = "gains",
              .title = "What tuning gained",
              .rows = {{"kernel", "problem", "gain"}},
              .text_columns = 3};
  for (const StoredRun& run : runs) {
    const std::string whose = runs.size() > 1 ? run.name() : "";
    for (const TableRecord& record : run.manifest().tables) {
      if (!record.is_tuning) continue;
      const Algorithm& algorithm = find_algorithm(algorithms, record.algorithm);
      for (const Row& winner : run.winners(record.name).rows()) {
        const std::string kernel = join({algorithm.name + " " + label_of(winner), whose}, ", on ");
        table.rows.push_back({kernel, size_of(winner, algorithm), gain_of(winner)});
      }
    }
  }
  return table;
}

Section describe_tuning(const StoredRun& run, const TableRecord& record,
                        const Algorithm& algorithm) {
  const std::vector<Row> winners = run.winners(record.name).rows();
  const ResultTable candidates = run.table(record.name);
  Section section{.title = "A tuning of " + algorithm.name,
                  .brief = describe_winners(winners, algorithm)};
  append({Paragraph{
             "Gains and times come from the finals, in which the best candidates and the default "
             "were timed in turn; ± is a 99 % confidence interval. The heat maps show the "
             "search before them, which took only a few samples of each candidate."}},
         section.body);
  append(section.brief, section.body);
  for (const Row& winner : winners) {
    append(describe_searches(candidates.cases(), winner, algorithm), section.body);
  }
  return section;
}

}  // namespace triptych
