// What a user has given to make an algorithm of their own, or to add kernels to one of ours. Once
// it has been loaded it holds every source file, so that a worker, and a report years later, get
// the same algorithm whatever becomes of those files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

struct Definition {
  std::string algorithm;             // a name, or the path of a problem file
  std::vector<std::string> kernels;  // paths
  std::vector<std::string> defines;  // "UNROLL=1,2,4"
  std::vector<std::string> where;

  std::map<std::string, std::string> sources;  // the texts, by path
  std::map<std::string, std::string> data;     // the fingerprints of files of arrays, by path
  std::string compiler;                        // $CXX, if that was set
  // No file is read any more. Nor are its names checked again, since a later release may take one.
  bool is_frozen = false;

  // Whether there is anything to load, beyond an algorithm that is built in.
  [[nodiscard]] bool has_user_files() const;

  // The path in its shortest form, unless a link before a .. makes that another file. The functions
  // below take such paths.
  [[nodiscard]] Path shortened(const Path& path) const;
  [[nodiscard]] bool has_source(const Path& path) const;
  // Both throw `bad_input` if the file cannot be read.
  const std::string& source(const Path& path);
  void add_data(const Path& path);

  // Every file that it has read.
  [[nodiscard]] std::vector<Path> paths() const;
};

// Whether an algorithm's name is the path of a problem file, or of a folder with a problem.toml.
bool names_problem_file(const std::string& algorithm);

// To and from Algorithm::definition. What is unpacked is frozen.
std::string pack(const Definition& definition);
Definition unpack(const std::string& packed);

// Twelve hexadecimal digits for a packed definition, and none for an empty one.
std::string hash_of_definition(const std::string& packed);

// A folder with definition.json and a copy of each source.
void save_definition(const Definition& definition, const Path& folder);
Definition read_definition(const Path& folder);

}  // namespace triptych
