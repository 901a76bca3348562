// The [[tables]], [[plots]] and [[claims]] of a study file.
#pragma once

#include <string>

#include "harness/studies/study.hpp"
#include "harness/tables/toml_section.hpp"

namespace triptych {

// The study's axes must be parsed already. A study without tables and plots gets default ones.
void parse_exhibits(TomlSection& root, Study& study);

// "compute" if the key is absent.
std::string parse_stage(TomlSection& section, const std::string& key, const Algorithm& algorithm);

// A filter on the axes that the study has so far.
Filter parse_filter(TomlSection section, const Study& study);

}  // namespace triptych
