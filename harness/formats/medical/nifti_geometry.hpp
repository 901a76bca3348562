// Where a NIfTI image lies. Its header may say so twice: by a matrix, the sform, and by a
// quaternion with pixdim, the qform.
#pragma once

#include <nifti2_io.h>

#include <array>
#include <string>
#include <vector>

#include "backends/array.hpp"

namespace triptych {

struct NiftiGeometry {
  Placement placement;
  std::array<double, 3> spacing{};  // in millimetres, x first
  std::vector<std::string> warnings;
};

// Throws `bad_input` where the header gives two sizes of voxel, or swaps left and right.
NiftiGeometry nifti_geometry(const nifti_image& image);

}  // namespace triptych
