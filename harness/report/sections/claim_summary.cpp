#include "harness/report/sections/claim_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

std::string claim_with_condition(const Verdict& verdict) {
  if (verdict.condition.empty()) return verdict.claim;
  std::string claim = verdict.claim;
  if (claim.ends_with('.')) claim.pop_back();
  return fmt::format("{} ({}).", claim, verdict.condition);
}

// A table of one outcome need not repeat it.
std::string verdict_cell(const Verdict& verdict, bool names_outcome) {
  const bool is_open = verdict.outcome == Outcome::cannot_tell;
  const std::string outcome = names_outcome ? to_string(verdict.outcome) : "";
  return join({verdict.measured, is_open ? verdict.reason : outcome}, ": ");
}

}  // namespace

std::optional<Outcome> ClaimSummary::Entry::outcome() const {
  std::set<Outcome> outcomes;
  for (const auto& [run, verdict] : verdicts) {
    if (!verdict.measured.empty()) outcomes.insert(verdict.outcome);
  }
  return outcomes.size() == 1 ? std::optional(*outcomes.begin()) : std::nullopt;
}

std::string ClaimSummary::Entry::bounds() const {
  for (const auto& [run, verdict] : verdicts) {
    if (!verdict.bounds.empty()) return verdict.bounds;
  }
  return "";
}

void ClaimSummary::add(const std::string& study, const std::string& run, const Verdicts& block) {
  if (block.verdicts.empty()) return;
  add_once(runs_, run);
  if (!block.qualifier.empty()) qualifiers_[run] = block.qualifier;
  for (const Verdict& verdict : block.verdicts) {
    const std::string claim = claim_with_condition(verdict);
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
      return known.study == study && known.claim == claim && !known.verdicts.contains(run);
    });
    if (entry == entries_.end()) entry = entries_.insert(entry, {study, claim});
    entry->verdicts[run] = verdict;
  }
}

std::string ClaimSummary::count_outcomes(const std::string& run, bool are_further) const {
  std::map<Outcome, int> outcomes;
  for (const Entry& entry : entries_) {
    const auto found = entry.verdicts.find(run);
    if (found == entry.verdicts.end()) continue;
    const Verdict& verdict = found->second;
    if (verdict.condition.empty() != are_further) ++outcomes[verdict.outcome];
  }
  if (outcomes.empty()) return "";
  return fmt::format("{} hold, {} do not hold, and {} stay open.", outcomes[Outcome::holds],
                     outcomes[Outcome::does_not_hold], outcomes[Outcome::cannot_tell]);
}

Document ClaimSummary::counts() const {
  Document paragraphs;
  for (const std::string& run : runs_) {
    const std::string qualifier = qualifiers_.contains(run) ? qualifiers_.at(run) : "";
    const std::string subject = join({"Claims", run.empty() ? "" : "on " + run, qualifier}, " ");
    paragraphs.emplace_back(Paragraph{subject + ": " + count_outcomes(run, false)});
    const std::string further = count_outcomes(run, true);
    if (further.empty()) continue;
    paragraphs.emplace_back(Paragraph{"Judged again with better code: " + further});
  }
  return paragraphs;
}

Table ClaimSummary::tabulate(std::optional<Outcome> outcome, const std::string& title) const {
  Cells header{"study", "claim", "needs"};
  for (const std::string& run : runs_) header.push_back(run.empty() ? "measured" : run);
  Table table{
      .name = to_lower(title),
      .title = title,
      .detail = "the numbers are usually ratios of times; each study's section has the details",
      .rows = {header},
      .text_columns = header.size(),
      .is_grouped = true};
  for (const Entry& entry : entries_) {
    if (entry.bounds().empty() || entry.outcome() != outcome) continue;
    Cells line{entry.study, entry.claim, entry.bounds()};
    for (const std::string& run : runs_) {
      const auto found = entry.verdicts.find(run);
      line.push_back(found == entry.verdicts.end() ? kNothing
                                                   : verdict_cell(found->second, !outcome));
    }
    table.rows.push_back(line);
  }
  return table;
}

// One reason, such as a missing GPU, can apply to every claim, so only a lone claim is named.
List ClaimSummary::list_unmeasured() const {
  std::map<std::string, std::vector<std::string>> claims_by_reason;
  for (const Entry& entry : entries_) {
    if (!entry.bounds().empty()) continue;
    const std::string& reason = entry.verdicts.begin()->second.reason;
    claims_by_reason[reason].push_back(fmt::format("“{}” in {}", entry.claim, entry.study));
  }
  List list{"Others stay open because times are missing or unusable:"};
  for (const auto& [reason, claims] : claims_by_reason) {
    const std::string subject = claims.size() == 1 ? claims[0] : counted(claims.size(), "verdict");
    list.items.push_back(fmt::format("{}: {}", subject, reason));
  }
  return list;
}

Document ClaimSummary::details() const {
  return {tabulate(Outcome::holds, "Claims that hold"),
          tabulate(Outcome::does_not_hold, "Claims that do not hold"),
          tabulate(std::nullopt, "Claims on which the runs differ"),
          tabulate(Outcome::cannot_tell, "Claims that stay open"), list_unmeasured()};
}

}  // namespace triptych
