#include "harness/report/sections/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

// Ceilings closer than this are the same one, measured twice.
constexpr double kSameCeiling = 1.1;

// Named facts in order of insertion, each with the distinct values from a run's shards.
class Facts {
 public:
  void add(const std::string& name, const std::string& value) {
    if (value.empty()) return;
    add_once(names_, name);
    add_once(values_[name], value);
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::string value(const std::string& name) const {
    return values_.contains(name) ? join(values_.at(name), "; ") : kNothing;
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::string>> values_;
};

std::string range_of(const std::vector<double>& mhz) {
  if (mhz.empty()) return "";
  std::vector<std::string> ends{format_number(std::ranges::min(mhz))};
  add_once(ends, format_number(std::ranges::max(mhz)));
  return join(ends, " to ") + " MHz";
}

void add_clocks(const StoredRun& run, Facts& facts) {
  std::vector<double> core_mhz;
  std::vector<double> memory_mhz;
  std::map<std::string, std::size_t> throttles;
  for (const TableRecord& record : run.manifest().tables) {
    for (const Row& row : run.table(record.name).rows()) {
      if (cell(row, "core_mhz").empty()) continue;
      core_mhz.push_back(number_in(row, "core_mhz"));
      memory_mhz.push_back(number_in(row, "memory_mhz"));
      if (!cell(row, "throttled").empty()) ++throttles[cell(row, "throttled")];
    }
  }
  facts.add("GPU clock", range_of(core_mhz));
  facts.add("GPU memory clock", range_of(memory_mhz));
  if (!core_mhz.empty() && throttles.empty()) facts.add("throttled", "never");
  for (const auto& [reason, cases] : throttles) {
    facts.add("throttled", fmt::format("by {} in {}", reason, counted(cases, "case")));
  }
}

Facts facts_of(const StoredRun& run) {
  Facts facts;
  for (const auto& [folder, manifest] : run.parts()) {
    for (const auto& [backend, device] : manifest.machine.devices) {
      facts.add(backend, device.name);
      facts.add(backend + " driver", device.driver);
      facts.add("GPU power limit", describe_power_limit(device.limits));
    }
  }
  add_clocks(run, facts);
  for (const auto& [folder, manifest] : run.parts()) {
    facts.add("Triptych", manifest.build.version);
    facts.add("commit", manifest.build.commit);
    for (const auto& [language, compiler] : manifest.build.compilers) {
      facts.add(language + " compiler", compiler);
    }
  }
  if (run.manifest().shard.count > 1) {
    facts.add("shards", std::to_string(run.manifest().shard.count));
  }
  return facts;
}

// A row for each fact, and a column for each run.
std::vector<Cells> tabulate(const std::vector<Facts>& columns) {
  std::vector<std::string> names;
  for (const Facts& facts : columns) {
    for (const std::string& name : facts.names()) add_once(names, name);
  }
  std::vector<Cells> rows;
  for (const std::string& name : names) {
    Cells& row = rows.emplace_back(Cells{name});
    for (const Facts& facts : columns) row.push_back(facts.value(name));
  }
  return rows;
}

// Fingerprints tell two programs or machines apart where nothing else does.
Facts with_fingerprints(const StoredRun& run, const StoredRun& partner) {
  Facts facts = facts_of(run);
  for (const auto& [folder, manifest] : run.parts()) {
    facts.add("the program's fingerprint", manifest.build.fingerprint);
    facts.add("the machine's fingerprint", manifest.machine.fingerprint);
  }
  for (const auto& [path, print] : run.manifest().inputs) {
    if (partner.manifest().inputs.contains(path)) facts.add("the contents of " + path, print);
  }
  return facts;
}

void add_ceilings(const std::string& backend, const Amounts& one, const Amounts& other,
                  std::vector<Cells>& rows) {
  for (const auto& [resource, rate] : one) {
    if (!other.contains(resource)) continue;
    if (std::abs(std::log(rate / other.at(resource))) < std::log(kSameCeiling)) continue;
    const ResourceNames& names = names_of(resource);
    rows.push_back({fmt::format("{} {} ceiling ({})", backend, names.label, names.unit),
                    three_digits(rate), three_digits(other.at(resource))});
  }
}

// Their folders under kernels/.
std::string kernels_of(const StoredRun& run) {
  std::vector<std::string> hashes;
  for (const TableRecord& record : run.manifest().tables) add_once(hashes, record.kernels);
  return join(hashes, ", ");
}

}  // namespace

std::string describe_power_limit(const GpuLimits& limits) {
  if (limits.power_w == 0) return "";
  if (!limits.is_capped()) return fmt::format("{} W", limits.power_w);
  return fmt::format("capped at {} W of {} W", limits.power_w, limits.default_power_w);
}

Section describe_machines(const std::vector<StoredRun>& runs) {
  Cells header{""};
  std::vector<Facts> columns;
  for (const StoredRun& run : runs) {
    header.push_back(run.name());
    columns.push_back(facts_of(run));
    columns.back().add("measured on", split(run.manifest().started, 'T').front());
  }
  Table table{
      .title = "Devices and builds", .rows = tabulate(columns), .text_columns = header.size()};
  table.rows.insert(table.rows.begin(), header);
  return {.title = runs.size() > 1 ? "Machines" : "Machine", .body = {table}};
}

std::vector<Cells> list_differences(const StoredRun& one, const StoredRun& other) {
  std::vector<Cells> rows =
      tabulate({with_fingerprints(one, other), with_fingerprints(other, one)});
  rows.push_back({"kernel files", kernels_of(one), kernels_of(other)});
  std::erase_if(rows, [](const Cells& row) { return row[1] == row[2]; });
  const std::map<std::string, DeviceRecord>& others = other.manifest().machine.devices;
  for (const auto& [backend, device] : one.manifest().machine.devices) {
    if (!others.contains(backend)) continue;
    add_ceilings(backend, device.ceilings(), others.at(backend).ceilings(), rows);
  }
  return rows;
}

}  // namespace triptych
