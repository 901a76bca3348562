// NIfTI images in one file, placed in space as ITK places them.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// .nii or .nii.gz.
bool is_nifti(const Path& path);

// NIfTI-1 or NIfTI-2, with its scaling applied.
ArrayFile read_nifti(const Path& path);
// NIfTI-1, in float32.
std::unique_ptr<ArrayWriter> open_nifti_writer(const Path& path, const Layout& layout);

// NIfTI's x and y point the other way from ITK's. This converts in both directions.
inline Vec3d turned_about_z(const Vec3d& vector) {
  return {0 - vector.x, 0 - vector.y, vector.z};
}

}  // namespace triptych
