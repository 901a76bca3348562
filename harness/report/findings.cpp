#include "harness/report/findings.hpp"

#include <algorithm>

#include "algorithms/text.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/studies/study_file.hpp"

namespace triptych {
namespace {

double length_run(const std::string& note) {
  const std::size_t words = note.rfind(kScaledFrom);
  if (words == std::string::npos) return 0;
  return to_number(split(note.substr(words + kScaledFrom.size()), ' ').front()).value_or(0);
}

Reading read_stage(const std::vector<Row>& rows, const std::string& stage) {
  const std::string status = cell(rows.front(), "status");
  if (status != "ok") return {.status = status};
  const auto row = std::ranges::find(rows, stage, [](const Row& r) { return cell(r, "stage"); });
  if (row == rows.end()) return {};
  const auto number = [&](const char* column) { return to_number(cell(*row, column)).value_or(0); };
  const bool scaled_stage = stage != "startup" && stage != "setup";
  return {.status = status,
          .ms = number("median_ms"),
          .spread_ms = number("spread_ms"),
          .throughput = number("throughput"),
          .extrapolated = scaled_stage && to_lower(cell(*row, "extrapolated")) == "true",
          .length_run = length_run(cell(*row, "note"))};
}

Reading read_whole(const std::vector<Row>& rows) {
  Reading whole = read_stage(rows, "total");
  for (const char* stage : {"startup", "setup"}) {
    const Reading part = read_stage(rows, stage);
    if (!part.ok()) return part;
    whole.ms += part.ms;
    whole.spread_ms += part.spread_ms;
  }
  return whole;
}

Findings read_definition(const Path& folder, const std::string& name, const std::string& scale,
                         const std::vector<Algorithm>& algorithms) {
  Findings findings{.study = parse_study(find_study(study_path(folder, name)), scale, algorithms)};
  const Path published = published_path(folder, name);
  if (scale == "full" && !findings.study.published_file.empty()) {
    const std::string csv = read_text(published);
    findings.published =
        within(published.string(), [&] { return Published(csv, *findings.study.algorithm); });
  }
  return findings;
}

}  // namespace

Reading Findings::read(const Settings& point, const std::string& stage) const {
  const auto found = rows.find(to_string(point));
  if (found == rows.end()) return {};
  return stage == kWholeStage ? read_whole(found->second) : read_stage(found->second, stage);
}

std::vector<std::string> Findings::devices(const std::vector<Settings>& points) const {
  std::vector<std::string> names;
  for (const Settings& point : points) {
    const auto found = rows.find(to_string(point));
    if (found != rows.end()) add_once(names, cell(found->second.front(), "device"));
  }
  return names;
}

Findings read_study(const Path& folder, const TableRecord& record,
                    const std::vector<Algorithm>& algorithms) {
  Findings findings = read_definition(folder, record.name, record.scale, algorithms);
  const ResultTable table = ResultTable::read(table_path(folder, record.name));
  for (const Row& point : read_csv(points_path(folder, record.name)).rows) {
    if (const std::vector<Row>* rows = table.find(point)) {
      findings.rows[cell(point, "point")] = *rows;
    }
  }
  return findings;
}

Findings read_publication(const Path& folder, const TableRecord& record,
                          const std::vector<Algorithm>& algorithms) {
  return read_definition(folder, record.name, "full", algorithms);
}

}  // namespace triptych
