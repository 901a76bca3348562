#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/io/raw_array.hpp"
#include "harness/io/value_summary.hpp"
#include "harness/report/markdown.hpp"

namespace triptych {
namespace {

struct Facts {
  std::string format;
  std::string dtype;
  Layout layout;
  ValueSummary values;
};

void print_as_json(const Facts& facts) {
  const Layout& layout = facts.layout;
  print_json({{"format", facts.format},
              {"shape", layout.shape},
              {"dtype", facts.dtype},
              {"spacing", layout.spacing.empty() ? Json() : Json(layout.spacing)},
              {"min", facts.values.min()},
              {"max", facts.values.max()},
              {"mean", facts.values.mean()},
              {"not_finite", facts.values.not_finite()}});
}

void print_as_text(const Facts& facts) {
  const Layout& layout = facts.layout;
  const std::string spacing = fmt::format("({:.7g})", fmt::join(layout.spacing, ", "));
  std::vector<Cells> rows{{"format", facts.format},
                          {"shape", format_shape(layout.shape) + ", slowest axis first"},
                          {"dtype", facts.dtype},
                          {"spacing", layout.spacing.empty() ? "none" : spacing},
                          {"min", fmt::format("{:.7g}", facts.values.min())},
                          {"max", fmt::format("{:.7g}", facts.values.max())},
                          {"mean", fmt::format("{:.7g}", facts.values.mean())}};
  if (facts.values.not_finite() > 0) {
    rows.push_back({"not finite", std::to_string(facts.values.not_finite())});
  }
  fmt::print("{}", plain_table(rows));
}

// `scan` shows all the values in order.
template <class Scan>
Facts with_values(Facts facts, const Request& request, const Scan& scan) {
  const auto preview =
      request.has("preview") ? open_preview(request.flags.text("preview"), facts.layout) : nullptr;
  scan([&](std::int64_t /*offset*/, std::span<const float> values) {
    if (preview) preview->append(values);
    facts.values.add(values);
  });
  if (preview) preview->finish();
  return facts;
}

// A stack that lies in its file as it is need not fit into memory.
Facts read_facts(const Request& request) {
  if (const std::optional<RawArray> raw = locate_images(request.operands.front())) {
    warn(raw->warnings);
    return with_values({raw->format, raw->type.name(), raw->layout}, request,
                       [&](const auto& look) { raw->as_sequence().scan(look); });
  }
  const ArrayFile file = read_array_or_table(request.operands.front());
  warn(file.warnings);
  return with_values({file.format, file.dtype, file.array.layout()}, request,
                     [&](const auto& look) { look(0, file.array.values()); });
}

int info(const Request& request) {
  const auto print = request.has("json") ? print_as_json : print_as_text;
  print(read_facts(request));
  return kExitDone;
}

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .summary = "Show how a file is read: shape, dtype, spacing, min, max and mean",
      .operands = {"FILE",
                   std::string(kArrayFormats) + ", a folder of TIFFs, or a text table of numbers",
                   1, 1},
      .flags = {{"preview", "FILE", "Draw it into this .png"}, json_flag()},
      .run = info};
}

}  // namespace triptych
