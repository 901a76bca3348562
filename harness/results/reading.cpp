#include "harness/results/reading.hpp"

#include <algorithm>

#include "algorithms/text.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// No time is trusted more closely than this, however small its spread, or if it has none.
constexpr double kLeastUncertainty = 0.02;

double length_run(const std::string& note) {
  const std::size_t words = note.rfind(kScaledFrom);
  if (words == std::string::npos) return 0;
  return to_number(split(note.substr(words + kScaledFrom.size()), ' ').front()).value_or(0);
}

}  // namespace

// Views differ in cost, so a time scaled from n of them is trusted to one part in n.
double Reading::uncertainty() const {
  const double of_scaling = extrapolated && length_run > 0 ? 1 / length_run : 0;
  return std::max({kLeastUncertainty, spread_ms / ms, of_scaling});
}

Reading read_stage(const std::vector<Row>& rows, const std::string& stage) {
  const std::string status = cell(rows.front(), "status");
  if (status != "ok") return {.status = status};
  const auto row = std::ranges::find(rows, stage, [](const Row& r) { return cell(r, "stage"); });
  if (row == rows.end()) return {};
  const bool scaled_stage = stage != "startup" && stage != "setup";
  return {.status = status,
          .ms = number_in(*row, "median_ms"),
          .spread_ms = number_in(*row, "spread_ms"),
          .samples = number_in(*row, "samples"),
          .throughput = number_in(*row, "throughput"),
          .extrapolated = scaled_stage && is_extrapolated(*row),
          .length_run = length_run(cell(*row, "note"))};
}

}  // namespace triptych
