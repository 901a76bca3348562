#include "harness/results/run_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/kernels/definition.hpp"
#include "harness/results/rows.hpp"

namespace triptych {

namespace {

namespace fs = std::filesystem;

// All that two commands must agree on to share a table.
std::string kind_of(const TableRecord& record) {
  if (record.is_tuning) return "a tuning of " + record.algorithm;
  if (!record.is_study()) return "a sweep of " + record.algorithm;
  return fmt::format("a study of {} at {} scale with {}", record.algorithm, record.scale,
                     record.settings.empty() ? "no further settings" : record.settings);
}

}  // namespace

Path table_path(const Path& folder, const std::string& name) {
  return folder / (name + ".csv");
}

Path study_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".toml");
}

Path published_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".published.csv");
}

Path points_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".points.csv");
}

Path winners_path(const Path& folder, const std::string& name) {
  return folder / "tuning" / (name + ".csv");
}

Path kernels_path(const Path& folder, const TableRecord& record) {
  return folder / "kernels" / record.kernels;
}

void require_no_report(const Path& folder) {
  for (const char* name :
       {"report.md", "report.html", "report.tex", "figures", "tables", "studies", "tuning"}) {
    if (!fs::exists(folder / name)) continue;
    throw bad_input(
        fmt::format("{}: its {} is not part of a run or its report; choose another `out`",
                    folder.string(), name));
  }
}

RunFolder::RunFolder(Path folder, Manifest manifest, Purpose purpose)
    : folder_(std::move(folder)), manifest_(std::move(manifest)) {
  if (purpose == Purpose::add) {
    make_folder(folder_);
    lock_ = lock_folder(folder_, std::chrono::seconds(3));  // A killed process exits slowly.
    if (!lock_) throw refusal("another process is measuring into it");
  }
  manifest_.unfinished = true;
  if (!fs::exists(manifest_path(folder_))) {
    require_no_report(folder_);
    return;
  }
  Manifest stored = read_manifest(folder_);
  if (stored.machine.fingerprint != manifest_.machine.fingerprint) {
    throw refusal("its run is from another machine, GPU or driver");
  }
  if (stored.build.fingerprint != manifest_.build.fingerprint) {
    throw refusal("its run is from another build of Triptych");
  }
  for (const auto& [path, print] : manifest_.inputs) {
    if (stored.inputs.emplace(path, print).first->second == print) continue;
    throw refusal(path + " has changed since its run began");
  }
  for (const auto& [backend, device] : manifest_.machine.devices) {
    int& power_w = stored.machine.devices[backend].limits.power_w;
    power_w = std::min(power_w, device.limits.power_w);
  }
  stored.unfinished = true;
  manifest_ = std::move(stored);
}

ResultTable RunFolder::add_table(const TableRecord& record,
                                 const std::vector<std::string>& columns) {
  const auto stored = std::ranges::find(manifest_.tables, record.name, &TableRecord::name);
  const Path path = table_path(folder_, record.name);
  if (stored == manifest_.tables.end()) {
    if (fs::exists(path)) throw refusal(path.filename().string() + " is not part of its run");
    manifest_.tables.push_back(record);
    return ResultTable(columns);
  }
  if (kind_of(*stored) != kind_of(record)) {
    throw refusal(fmt::format("it has {} already, as {}", record.name, kind_of(*stored)));
  }
  if (stored->kernels != record.kernels) {
    throw refusal("its " + record.name +
                  " was measured with other kernel files, or other versions of them");
  }
  for (const std::string& command : record.commands) add_once(stored->commands, command);
  ResultTable table = fs::exists(path) ? ResultTable::read(path) : ResultTable(columns);
  if (table.columns() != columns) {
    throw refusal("the columns of its " + record.name + " have changed");
  }
  return table;
}

void RunFolder::save_table(const std::string& name, const ResultTable& table) const {
  write_file(table_path(folder_, name), table.text());
}

// Keeps the points of earlier commands, unless the study has changed since.
void RunFolder::save_study(const Plan& plan) const {
  const Path definition = study_path(folder_, plan.record.name);
  const Path points = points_path(folder_, plan.record.name);
  std::map<std::string, Row> by_point;
  if (exists(points) && exists(definition) && read_text(definition) == plan.study_text) {
    for (const Row& row : read_csv(points).rows) by_point[cell(row, "point")] = row;
  }
  for (const Step& step : plan.steps) by_point[step.point] = step.identity;

  CsvTable index{.columns = identity_columns(result_columns(*plan.algorithm))};
  index.columns.insert(index.columns.begin(), "point");
  for (const auto& [point, identity] : by_point) index.rows.emplace_back(identity)["point"] = point;
  make_folder(definition.parent_path());
  write_file(points, format_csv(index));
  write_file(definition, plan.study_text);
  if (plan.published_text.empty()) return;
  write_file(published_path(folder_, plan.record.name), plan.published_text);
}

void RunFolder::save_kernels(const Algorithm& algorithm) const {
  if (algorithm.definition.empty()) return;
  save_definition(unpack(algorithm.definition),
                  kernels_path(folder_, {.kernels = hash_of_definition(algorithm.definition)}));
}

void RunFolder::finish() {
  manifest_.unfinished = false;
  save_manifest();
}

Error RunFolder::refusal(const std::string& reason) const {
  return bad_input(fmt::format("{}: {}; choose another `out`", folder_.string(), reason));
}

}  // namespace triptych
