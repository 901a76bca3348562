// Results as tidy rows: one for each stage of each case.
#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

// Every sample, with a space between those of a round and " | " between rounds.
inline constexpr const char* kSamplesColumn = "samples_ms";

std::vector<std::string> result_columns(const Algorithm& algorithm);

// The cells that tell a case from any other. `resolved` are its problem's settings.
Row identity_of(const Case& subject, const Settings& resolved, const std::string& device);
// The columns that identify a case: all that come before `stage`.
std::vector<std::string> identity_columns(const std::vector<std::string>& columns);
// Equal for two rows of the same case.
std::string case_key(const Row& row, const std::vector<std::string>& columns);

// The row's values for `parameters`, skipping empty cells.
Settings settings_in(const Row& row, const std::vector<Parameter>& parameters);
// "cuda tuned"
std::string label_of(const Row& row);
// Ignores letter case, since a spreadsheet saves TRUE.
bool is_extrapolated(const Row& row);
// None for a row without samples.
Rounds rounds_in(const Row& row);
// Empty for a number that is not finite.
std::string six_digits(double number);
void add_footprint(const Footprint& footprint, Row& row);

// A case without times has one row, for `compute`.
std::vector<Row> result_rows(const Row& identity, const Algorithm& algorithm,
                             const Measurement& measurement);

}  // namespace triptych
