// run.json: what built a run, where it ran, and which tables it holds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "backends/support/clock_sensor.hpp"
#include "backends/support/resource.hpp"
#include "harness/system/file.hpp"

namespace triptych {

// Format 1 lacks the samples, their intervals and a GPU's limits. Format 2 lacks users' kernels,
// spills and energy.
inline constexpr int kRunFormat = 3;

struct BuildRecord {
  std::string version;
  std::string commit;
  std::map<std::string, std::string> compilers;
  std::string fingerprint;  // of the program's own bytes
};

struct DeviceRecord {
  std::string name;
  std::string driver;
  bool software = false;
  std::string card;                      // equal for two backends on one GPU
  std::map<std::string, double> traits;  // none unless the run has used the device
  GpuLimits limits;                      // with the lowest power limit that a command has found

  // The ceilings among `traits`.
  [[nodiscard]] Amounts ceilings() const;
};

struct MachineRecord {
  std::map<std::string, DeviceRecord> devices;  // by backend
  std::string fingerprint;
};

// One CSV file, from a sweep, a study or a tuning.
struct TableRecord {
  std::string name;
  std::string algorithm;
  std::string scale;     // of a study
  std::string settings;  // the settings that a study took from the command line
  std::vector<std::string> commands;
  bool is_tuning = false;
  std::string kernels;  // if it has users' kernels: their folder under kernels/

  [[nodiscard]] bool is_study() const { return !scale.empty(); }
};

// One process's part of a run. A run that is not sharded is shard 0 of 1.
struct Shard {
  int index = 0;
  int count = 1;
  std::string dealt_from;  // a fingerprint of the cases in all shards
};

struct Manifest {
  int format_version = kRunFormat;
  std::string command;  // the first command that wrote to the run
  std::string started;
  bool unfinished = false;  // while a command is measuring, or after one was cut off
  Shard shard;
  BuildRecord build;
  MachineRecord machine;
  std::map<std::string, std::string> inputs;  // fingerprints, by path and any calibration
  std::vector<TableRecord> tables;
};

Path manifest_path(const Path& folder);
Manifest read_manifest(const Path& folder);
void write_manifest(const Path& folder, const Manifest& manifest);

}  // namespace triptych
