// The whole report on some runs, as one document.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

inline constexpr const char* kReportTitle = "Triptych report";

struct Composition {
  Document document;  // Its tables and drawings have names that are safe, and all different.
  Document summary;   // what a terminal shows of the whole
  std::map<std::string, Document> briefs;  // by the name of the table of results
  std::vector<std::string> gaps;
};

// Runs stand side by side wherever they have the same study or sweep. Throws `bad_input` if there
// is a `baseline` and none of them has times of that series.
Composition compose(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms,
                    const std::string& baseline = "");

}  // namespace triptych
