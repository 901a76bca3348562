#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/io/array_file.hpp"
#include "harness/report/markdown.hpp"

namespace triptych {
namespace {

// Of the finite values.
struct Statistics {
  double min = NAN;
  double max = NAN;
  double mean = NAN;
  std::int64_t not_finite = 0;
};

Statistics statistics_of(std::span<const float> values) {
  Statistics statistics;
  double sum = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      ++statistics.not_finite;
      continue;
    }
    statistics.min = std::fmin(statistics.min, value);
    statistics.max = std::fmax(statistics.max, value);
    sum += value;
  }
  const std::int64_t finite = std::ssize(values) - statistics.not_finite;
  if (finite > 0) statistics.mean = sum / static_cast<double>(finite);
  return statistics;
}

void print_as_json(const ArrayFile& file, const Statistics& statistics) {
  const Layout& layout = file.array.layout();
  print_json({{"format", file.format},
              {"shape", layout.shape},
              {"dtype", file.dtype},
              {"spacing", layout.spacing.empty() ? Json() : Json(layout.spacing)},
              {"min", statistics.min},
              {"max", statistics.max},
              {"mean", statistics.mean},
              {"not_finite", statistics.not_finite}});
}

void print_as_text(const ArrayFile& file, const Statistics& statistics) {
  const Layout& layout = file.array.layout();
  const std::string spacing = fmt::format("({:.7g})", fmt::join(layout.spacing, ", "));
  std::vector<Cells> rows{{"format", file.format},
                          {"shape", format_shape(layout.shape) + ", slowest axis first"},
                          {"dtype", file.dtype},
                          {"spacing", layout.spacing.empty() ? "none" : spacing},
                          {"min", fmt::format("{:.7g}", statistics.min)},
                          {"max", fmt::format("{:.7g}", statistics.max)},
                          {"mean", fmt::format("{:.7g}", statistics.mean)}};
  if (statistics.not_finite > 0) {
    rows.push_back({"not finite", std::to_string(statistics.not_finite)});
  }
  fmt::print("{}", plain_table(rows));
}

int info(const Request& request) {
  const ArrayFile file = read_array_or_table(request.operands.front());
  warn(file.warnings);
  if (request.has("preview")) {
    const auto preview = open_preview(request.flags.text("preview"), file.array.layout());
    preview->append(file.array.values());
    preview->finish();
  }
  const auto print = request.has("json") ? print_as_json : print_as_text;
  print(file, statistics_of(file.array.values()));
  return kExitDone;
}

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .summary = "Show how a file is read: shape, dtype, spacing, min, max and mean",
      .operands = {"FILE", ".npy, .mha, .mhd, .tif, a folder of TIFFs, or a text table of numbers",
                   1, 1},
      .flags = {{"preview", "FILE", "Draw it into this .png"}, json_flag()},
      .run = info};
}

}  // namespace triptych
