// A run as it is read back, with its shards joined.
#pragma once

#include <string>
#include <vector>

#include "backends/support/resource.hpp"
#include "harness/results/manifest.hpp"
#include "harness/results/result_table.hpp"

namespace triptych {

// Not a column of any file: a stored run adds this cell, for the GPU that a row was measured on.
inline constexpr const char* kCardCell = "card";

class StoredRun {
 public:
  struct Part {
    Path folder;
    Manifest manifest;
  };

  StoredRun(std::string name, std::vector<Part> parts);

  // Short, and different for any two runs that were opened together.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  // The first part's manifest, plus the tables, inputs and devices of the others.
  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  // The folders of the parts that have this table.
  [[nodiscard]] std::vector<Path> folders_with(const std::string& table) const;

  [[nodiscard]] ResultTable table(const std::string& name) const;
  [[nodiscard]] ResultTable winners(const std::string& name) const;
  // The ceilings of the device that a row was measured on, where they are known.
  [[nodiscard]] Amounts ceilings_for(const Row& row) const;

  // Sentences on what is missing or does not belong together. None for a run that is whole.
  [[nodiscard]] std::vector<std::string> gaps() const;
  // What the run's owner wants its readers to know: each line of `report-notes.txt` in its folder.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  using Locator = Path (*)(const Path& folder, const std::string& name);
  [[nodiscard]] ResultTable join_tables(const std::string& name, Locator locate) const;

  std::string name_;
  std::vector<Part> parts_;
  Manifest manifest_;
};

// Each folder is a run, a shard, or a folder of shards. Shards of one command make one run.
std::vector<StoredRun> open_runs(const std::vector<Path>& folders);

}  // namespace triptych
