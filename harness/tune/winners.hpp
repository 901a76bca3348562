// The outcome of each tuning as a row.
#pragma once

#include <string>
#include <vector>

#include "harness/tables/csv.hpp"
#include "harness/tune/tuner.hpp"

namespace triptych {

// Two of the verdicts on the best finalist. It is "unclear" otherwise, and empty without finals.
inline constexpr const char* kFaster = "faster";
inline constexpr const char* kAsGood = "no faster";

// A tuning is told from another by its variant and problem, whatever length of that it was timed
// on. So the case_key() of a candidate's row under these columns is that of its winner.
std::vector<std::string> winner_columns(const Algorithm& algorithm);

// `identity` is that of the tuning's usual case.
Row winner_row(const Row& identity, const TuningTask& task, const Tuning& tuning);

// The knobs in a row's `winner` or `default`.
Settings knobs_in(const Row& row, const std::string& column);

}  // namespace triptych
