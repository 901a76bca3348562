// The report's opening: the times of all algorithms, and the verdicts on all claims.
#pragma once

#include <string>
#include <vector>

#include "harness/report/analysis/findings.hpp"
#include "harness/report/sections/claim_summary.hpp"

namespace triptych {

class Summary {
 public:
  Summary(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms)
      : runs_(runs), algorithms_(algorithms) {}

  // `section` is the one that describes `table`.
  void add(const SharedTable& table, const Section& section);
  [[nodiscard]] Section describe(const std::vector<std::string>& gaps) const;

 private:
  const std::vector<StoredRun>& runs_;
  const std::vector<Algorithm>& algorithms_;
  ClaimSummary claims_;
  Table cases_{.title = "Cases by section",
               .rows = {{"section", "timed", "without a time"}},
               .text_columns = 1};
  std::size_t timed_cases_ = 0;
  std::size_t untimed_cases_ = 0;
};

}  // namespace triptych
