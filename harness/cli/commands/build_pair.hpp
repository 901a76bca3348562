// One case, timed on two builds of Triptych in turn.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/request.hpp"
#include "harness/report/analysis/comparison.hpp"

namespace triptych {

using Programs = std::array<std::string, 2>;  // the old and the new

class BuildPair {
 public:
  // Empty `stages` means all stages.
  BuildPair(const Case& subject, const Request& request, std::vector<std::string> stages);

  void run_round(const Programs& programs);
  // True once the new build is known to be more than `percent` slower, or known not to be, or more
  // rounds would not help. `comparisons` is the number of times compared across all cases.
  [[nodiscard]] bool is_settled(std::size_t comparisons, double percent) const;
  void enter_into(Comparison& comparison, std::size_t comparisons) const;

 private:
  // Each build's result, with a row for each stage.
  struct Round {
    std::vector<Row> before;
    std::vector<Row> after;
  };

  [[nodiscard]] std::vector<std::string> timed_stages() const;
  [[nodiscard]] std::vector<double> ratios_of(const std::string& stage) const;
  [[nodiscard]] ComparedStage compare(const std::string& stage, std::size_t comparisons) const;
  void enter_failed_round(const Round& round, Comparison& comparison) const;

  ComparedStage blank_;
  std::string description_;
  std::vector<std::string> arguments_;
  std::vector<std::string> stages_;

  std::size_t rounds_played_ = 0;
  std::vector<Round> rounds_;          // in which both builds ran
  std::optional<Round> failed_round_;  // the round in which a build failed, ending the comparison
};

}  // namespace triptych
