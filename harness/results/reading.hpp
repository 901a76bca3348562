// One stage's time, read back from a case's rows.
#pragma once

#include <string>
#include <vector>

#include "harness/io/csv.hpp"

namespace triptych {

struct Reading {
  std::string status;  // empty where nothing was measured
  double ms = 0;
  double spread_ms = 0;
  double samples = 0;
  double throughput = 0;
  bool extrapolated = false;
  double length_run = 0;  // of an extrapolated case, where its note tells

  [[nodiscard]] bool ok() const { return status == "ok"; }
  // As a share of the time.
  [[nodiscard]] double uncertainty() const;
};

Reading read_stage(const std::vector<Row>& rows, const std::string& stage);

}  // namespace triptych
