#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/value_summary.hpp"
#include "harness/report/writers/markdown.hpp"

namespace triptych {
namespace {

struct Facts {
  std::string format;
  std::string dtype;
  Layout layout;
  ValueSummary values;
};

// The image's origin and then each axis's direction, x first. Empty if it has no placement.
std::vector<std::array<double, 3>> placement_of(const Layout& layout) {
  if (!layout.placement) return {};
  const Vec3d& origin = layout.placement->origin;
  std::vector<std::array<double, 3>> rows{{origin.x, origin.y, origin.z}};
  for (const Vec3d& axis : layout.placement->axes) rows.push_back({axis.x, axis.y, axis.z});
  return rows;
}

void print_info_as_json(const Facts& facts) {
  const Layout layout = facts.layout.without_vectors();
  const auto place = placement_of(layout);
  print_json({{"format", facts.format},
              {"shape", facts.layout.shape},
              {"vectors", facts.layout.vectors != Vectors::none},
              {"dtype", facts.dtype},
              {"spacing", layout.spacing.empty() ? Json() : Json(layout.spacing)},
              {"origin", place.empty() ? Json() : Json(place.front())},
              {"axes", place.empty() ? Json() : Json({place[1], place[2], place[3]})},
              {"min", facts.values.min()},
              {"max", facts.values.max()},
              {"mean", facts.values.mean()},
              {"not_finite", facts.values.not_finite()}});
}

void print_info_as_text(const Facts& facts) {
  const Layout& layout = facts.layout;
  const std::vector<double> steps = layout.without_vectors().spacing;
  const std::string spacing = fmt::format("({:.7g})", fmt::join(steps, ", "));
  std::vector<Cells> rows{{"format", facts.format},
                          {"shape", format_shape(layout.shape) + ", slowest axis first"},
                          {"dtype", facts.dtype},
                          {"spacing", layout.spacing.empty() ? "none" : spacing},
                          {"min", fmt::format("{:.7g}", facts.values.min())},
                          {"max", fmt::format("{:.7g}", facts.values.max())},
                          {"mean", fmt::format("{:.7g}", facts.values.mean())}};
  const std::array labels{"origin (x, y, z)", "x axis", "y axis", "z axis"};
  std::size_t next = 0;
  for (const auto& parts : placement_of(layout)) {
    rows.push_back({labels.at(next++), fmt::format("({:.7g})", fmt::join(parts, ", "))});
  }
  if (layout.vectors != Vectors::none) rows.push_back({"vectors", "along the last axis"});
  if (facts.values.not_finite() > 0) {
    rows.push_back({"not finite", std::to_string(facts.values.not_finite())});
  }
  fmt::print("{}", plain_table(rows));
}

std::vector<float> magnitudes_of(std::span<const float> pairs) {
  std::vector<float> magnitudes;
  for (std::size_t i = 0; i < pairs.size(); i += 2)
    magnitudes.push_back(std::hypot(pairs[i], pairs[i + 1]));
  return magnitudes;
}

// `scan` visits all values in order. Complex values are summarized by their magnitudes.
template <class Scan>
Facts with_values(Facts facts, const Request& request, const Scan& scan) {
  const bool is_complex = facts.layout.vectors == Vectors::complex;
  const auto preview =
      request.has("preview") ? open_preview(request.flags.text("preview"), facts.layout) : nullptr;
  scan([&](std::int64_t /*offset*/, std::span<const float> values) {
    if (preview) preview->append(values);
    if (is_complex) {
      facts.values.add(magnitudes_of(values));
    } else {
      facts.values.add(values);
    }
  });
  if (preview) preview->finish();
  if (is_complex) facts.layout = facts.layout.without_vectors();
  return facts;
}

void require_preview_is_no_input(const Request& request, const std::vector<Path>& data_paths) {
  if (!request.has("preview")) return;
  require_other_file(request.flags.text("preview"), request.operands.front());
  for (const Path& path : data_paths) require_other_file(request.flags.text("preview"), path);
}

// A stack that is stored raw is streamed, and so need not fit into memory.
Facts read_facts(const Request& request) {
  if (const std::optional<SequenceFile> file = locate_images(request.operands.front())) {
    request.console.warn(file->warnings);
    require_preview_is_no_input(request, file->data_paths);
    return with_values({file->format, file->dtype, file->sequence.layout}, request,
                       [&](const auto& look) { file->sequence.scan(look); });
  }
  const ArrayFile file = read_array_or_table(request.operands.front());
  request.console.warn(file.warnings);
  require_preview_is_no_input(request, file.data_paths);
  return with_values({file.format, file.dtype, file.array.layout()}, request,
                     [&](const auto& look) { look(0, file.array.values()); });
}

int info(const Request& request) {
  const auto print = request.has("json") ? print_info_as_json : print_info_as_text;
  print(read_facts(request));
  return kExitDone;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show how a file is read: shape, dtype, spacing, min, max and mean",
          .operands = {"FILE",
                       std::string(kArrayFormats) + ", a folder of TIFFs or PNGs, or a text table",
                       1, 1},
          .flags = {{"preview", "FILE", "Draw it into this .png"}, json_flag()},
          .run = info};
}

}  // namespace triptych
