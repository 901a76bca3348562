// The outcome of each tuning as a row.
#pragma once

#include <string>
#include <vector>

#include "harness/tables/csv.hpp"
#include "harness/tune/tuner.hpp"

namespace triptych {

// Verdicts on the best finalist. The third is "unclear", and the cell is empty without finals.
inline constexpr const char* kFaster = "faster";
inline constexpr const char* kAsGood = "no faster";

// A tuning is identified by its variant and problem, ignoring the length that it was timed at
// unless a knob depends on it. So under these columns, a candidate's row has the same case_key() as
// its winner's.
std::vector<std::string> winner_columns(const Algorithm& algorithm);

// `identity` identifies the tuning's default case.
Row winner_row(const Row& identity, const TuningTask& task, const Tuning& tuning);

// The knobs in a row's `winner` or `default`.
Settings knobs_in(const Row& row, const std::string& column);

}  // namespace triptych
