// An alignment's table of matches, as a STAR file for RELION.
#pragma once

#include "algorithms/common/settings.hpp"
#include "harness/formats/array_file.hpp"

namespace triptych {

// `settings` are the problem's. Particles that came from a STAR file keep its tables and columns.
// Throws `bad_input` for particles that RELION cannot read.
std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const Settings& settings, const Layout& particles);

}  // namespace triptych
