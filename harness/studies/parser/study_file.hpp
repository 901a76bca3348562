// Studies from their TOML files, built in or the user's own.
#pragma once

#include <string>
#include <vector>

#include "harness/studies/study.hpp"
#include "harness/system/file.hpp"

namespace triptych {

struct StudyFile {
  std::string name;
  Path path;  // empty if it is built in
  std::string text;
  // For a study in a run: its algorithm's name. The user's files that it names are then not read.
  std::string stored_algorithm;
};

// The built-in studies whose algorithm is among `algorithms`.
std::vector<StudyFile> built_in_studies(const std::vector<Algorithm>& algorithms);
// By the name of a built-in study, or by path.
StudyFile find_study(const std::string& name_or_path);

// Throws `bad_input`, naming the file and the line.
Study parse_study(const StudyFile& file, const std::string& scale,
                  const std::vector<Algorithm>& algorithms);

// The CSV text that the study names: a file beside its own, or else a built-in one. Empty if it
// names none.
std::string read_published(const StudyFile& file, const Study& study);

}  // namespace triptych
