// A study whose times the tests make up.
#pragma once

#include "harness/report/analysis/claims.hpp"
#include "harness/studies/parser/study_file.hpp"
#include "tests/support/support.hpp"

namespace triptych {

inline constexpr const char* kMadeUpStudy = R"(
algorithm = "raycast"
linear_axis = "projections"
series = [{ label = "C", backend = "cuda", variant = "plain" },
          { label = "F", backend = "gl", variant = "fragment" },
          { label = "G", backend = "gl", variant = "plain" },
          { label = "P", backend = "cpu", variant = "plain", threads = 1 },
          { label = "T", backend = "cpu", variant = "tuned" }]
axes = { projections = [1, 10] }
tables = [{ title = "T", rows = "projections", published = true }]
[[claims]]
text = "F is as fast as C."
time_of = { series = "F" }
over = { series = "C" }
at_most = 1.5
[[claims]]
text = "Ten take longer than one."
time_of = { projections = 10 }
over = { projections = 1 }
where = { series = "C" }
at_least = 5
[[claims]]
text = "C is 50 times as fast as the processor."
time_of = { series = "P" }
over = { series = "C" }
at_least = 50
)";

class Reporting : public InScratchFolder {
 protected:
  Reporting() {
    findings.study = parse_study({.name = "s", .text = kMadeUpStudy}, "full", catalogue());
    machine.devices = {{"cuda", {}}, {"gl", {}}, {"cpu", {}}};
    for (const char* series : {"C", "F", "G"}) set_times(series, "100", "1000");
  }

  Row& row(const std::string& series, const std::string& projections) {
    std::vector<Row>& rows =
        findings.runs[0].rows["projections=" + projections + " series=" + series];
    rows.resize(1);
    return rows.front();
  }

  void set_times(const std::string& series, const std::string& one, const std::string& ten) {
    row(series, "1") = {
        {"stage", "compute"}, {"status", "ok"}, {"median_ms", one}, {"samples", "9"}};
    row(series, "10") = {
        {"stage", "compute"}, {"status", "ok"}, {"median_ms", ten}, {"samples", "9"}};
  }

  std::vector<std::string> verdicts(int claim = 0) {
    std::vector<std::string> texts;
    for (const Verdict& verdict :
         judge(findings.study.claims.at(claim), findings.study, findings.runs[0])) {
      texts.push_back(to_string(verdict.outcome) + ": " + verdict.evidence);
    }
    return texts;
  }

  Findings findings{.runs = std::vector<Measured>(1)};
  MachineRecord& machine = findings.runs[0].machine;
};

}  // namespace triptych
