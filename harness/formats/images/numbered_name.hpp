// A file's name as text and numbers, and the order of names that differ only in their numbers.
#pragma once

#include <string>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

struct NumberedName {
  explicit NumberedName(Path file);

  [[nodiscard]] std::string name() const { return path.filename().string(); }

  Path path;
  // The text before each number, and then the rest of the name, including the extension.
  std::vector<std::string> texts;
  std::vector<std::string> numerals;  // each with any sign and fraction: "-12.5"
};

// What the user's pattern has said of the numbers.
struct SeriesChoices {
  bool may_have_gaps = false;
  bool dash_is_text = false;
};

// Sorts names that have the same texts. Throws `bad_input` if their order is in doubt, or a file
// seems to be missing. Its message offers a pattern in `folder`.
void put_in_order(std::vector<NumberedName>& names, const Path& folder,
                  const SeriesChoices& choices);

// A shell pattern that matches all the names: "proj_????.tif".
std::string pattern_for(const std::vector<NumberedName>& names);

}  // namespace triptych
