// A run on disk:
//
//   run.json                   the manifest
//   NAME.csv                   the results of a sweep, study or tuning
//   studies/NAME.toml          the study as it ran
//   studies/NAME.published.csv the figures that it is set beside
//   studies/NAME.points.csv    which case each of its points came to, with that day's defaults
//   tuning/NAME.csv            the winners of a tuning
//   kernels/HASH/              a copy of each of the user's sources, and what they were loaded with
#pragma once

#include <string>

#include "harness/results/manifest.hpp"
#include "harness/results/plan.hpp"
#include "harness/results/result_table.hpp"

namespace triptych {

Path table_path(const Path& folder, const std::string& name);
Path study_path(const Path& folder, const std::string& name);
Path published_path(const Path& folder, const std::string& name);
Path points_path(const Path& folder, const std::string& name);
Path winners_path(const Path& folder, const std::string& name);
Path kernels_path(const Path& folder, const TableRecord& record);

// Throws `bad_input` if a folder that holds no run has files that a run would replace.
void require_no_report(const Path& folder);

// A run folder that this process has locked for writing.
class RunFolder {
 public:
  // Starts the run that `manifest` describes, or resumes the one that is there. Throws `bad_input`
  // if that is from another build or machine, or if an input has changed. With Purpose::look, it
  // takes no lock and must not be saved.
  enum class Purpose : std::uint8_t { add, look };
  RunFolder(Path folder, Manifest manifest, Purpose purpose = Purpose::add);

  [[nodiscard]] const Path& path() const { return folder_; }
  [[nodiscard]] const Shard& shard() const { return manifest_.shard; }
  [[nodiscard]] std::size_t table_count() const { return manifest_.tables.size(); }
  MachineRecord& machine() { return manifest_.machine; }

  // Returns the table's existing rows. Throws `bad_input` if the name belongs to another kind of
  // table.
  ResultTable add_table(const TableRecord& record, const std::vector<std::string>& columns);

  void save_manifest() const { write_manifest(folder_, manifest_); }
  void save_table(const std::string& name, const ResultTable& table) const;
  void save_study(const Plan& plan) const;
  // Does nothing for an algorithm that is built in.
  void save_kernels(const Algorithm& algorithm) const;
  // Records that the command has measured all that it set out to.
  void finish();

 private:
  [[nodiscard]] Error refusal(const std::string& reason) const;

  Path folder_;
  std::optional<Descriptor> lock_;
  Manifest manifest_;
};

}  // namespace triptych
