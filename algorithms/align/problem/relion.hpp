// The columns in which RELION states an image's CTF and pose: those that an alignment reads beside
// its images, and those that it adds.
#pragma once

#include <vector>

#include "algorithms/align/problem/ctf.hpp"
#include "algorithms/align/problem/views.hpp"
#include "algorithms/common/presentation.hpp"

namespace triptych::align {

std::vector<ColumnSpec> particle_columns();
std::vector<ColumnSpec> reference_columns();

// Of a row of particle_columns(). It has no defocus where the row lacks one or a voltage, or says
// that the phases are flipped already. Such a CTF has one sign throughout.
Ctf ctf_in(const NumberTable& table, std::int64_t row);
// Whether the particles bring CTFs and a pixel size. Throws `bad_input` for an impossible CTF.
bool has_ctfs(const Inputs& inputs);

// One for each row of reference_columns(), or none if they give no directions. `pixel_size` is in
// ångströms, or 0 if it is unknown.
std::vector<RelionPose> poses_in(const NumberTable& table, double pixel_size);

// The matches, for the problem with these settings.
ImageColumns match_columns(const Settings& settings, const Inputs& inputs);

}  // namespace triptych::align
