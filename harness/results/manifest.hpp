// run.json: what built a run, where it ran, and which tables it holds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/io/file.hpp"

namespace triptych {

inline constexpr int kRunFormat = 1;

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
  std::string card;  // equal for two backends on one GPU
  std::map<std::string, double> traits;
};

struct MachineRecord {
  std::map<std::string, DeviceRecord> devices;  // by backend
  std::string fingerprint;
};

// One CSV file, from a sweep or a study.
struct TableRecord {
  std::string name;
  std::string algorithm;
  std::string scale;     // empty for a sweep
  std::string settings;  // those that a study took from the command line
  std::vector<std::string> commands;

  [[nodiscard]] bool is_study() const { return !scale.empty(); }
};

struct Manifest {
  int format_version = kRunFormat;
  std::string command;  // the first
  std::string started;
  BuildRecord build;
  MachineRecord machine;
  std::map<std::string, std::string> inputs;  // fingerprints, by path
  std::vector<TableRecord> tables;
};

Path manifest_path(const Path& folder);
Manifest read_manifest(const Path& folder);
void write_manifest(const Path& folder, const Manifest& manifest);

}  // namespace triptych
