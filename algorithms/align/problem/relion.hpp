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

// The CTF in a row of particle_columns(). Its defocus is 0 if the row lacks a defocus or a voltage,
// or says that the phases are already flipped. Such a CTF never changes sign.
Ctf ctf_in(const NumberTable& table, std::int64_t row);
// Whether the particles bring CTFs and a pixel size. Throws `bad_input` for an impossible CTF.
bool has_ctfs(const Inputs& inputs);

// One pose for each row of reference_columns(), or none if they give no directions. `pixel_size` is
// in ångströms, or 0 if it is unknown.
std::vector<RelionPose> poses_in(const NumberTable& table, double pixel_size);

// The STAR columns that state the matches of the problem with these settings.
ImageColumns match_columns(const Settings& settings, const Inputs& inputs);

}  // namespace triptych::align
