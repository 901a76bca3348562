// What a sweep or a study sets out to measure: the cases of one table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/sampling/effort.hpp"
#include "harness/results/manifest.hpp"
#include "harness/studies/study.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

struct Step {
  Case subject;
  std::string point;  // in a study
  Row identity;       // filled in once its problem is posed
};

struct Plan {
  TableRecord record;
  const Algorithm* algorithm = nullptr;
  Effort effort;
  std::vector<Step> steps;

  // Only a study has these.
  std::optional<Study> study;
  std::string study_text;
  std::string published_text;
};

}  // namespace triptych
