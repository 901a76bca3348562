// The claims of all studies, sorted by their verdicts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/report/document.hpp"

namespace triptych {

class ClaimSummary {
 public:
  // `run` is empty if the report has only one.
  void add(const std::string& study, const std::string& run, const Verdicts& block);

  // For each run: "Claims: 7 hold, 3 do not hold, and 2 stay open." Further verdicts on the same
  // claims are counted apart, since no publication made those claims.
  [[nodiscard]] Document counts() const;
  // Tables of the claims that hold, that do not, on which runs differ, and that stay open. Those
  // that no run has the times for are only counted, by their reasons.
  [[nodiscard]] Document details() const;

 private:
  struct Entry {
    std::string study;
    std::string claim;
    std::map<std::string, Verdict> verdicts;  // by run

    // Nothing if the runs that could weigh it differ.
    [[nodiscard]] std::optional<Outcome> outcome() const;
    // What it needs; empty if no run has the times for it.
    [[nodiscard]] std::string bounds() const;
  };

  [[nodiscard]] std::string count_outcomes(const std::string& run, bool are_further) const;
  [[nodiscard]] Table tabulate(std::optional<Outcome> outcome, const std::string& title) const;
  [[nodiscard]] List list_unmeasured() const;

  std::vector<Entry> entries_;
  std::vector<std::string> runs_;
  std::map<std::string, std::string> qualifiers_;  // by run
};

}  // namespace triptych
