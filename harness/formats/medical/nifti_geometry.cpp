#include "harness/formats/medical/nifti_geometry.hpp"

#include <algorithm>
#include <cmath>

#include "backends/error.hpp"
#include "harness/formats/medical/nifti.hpp"

namespace triptych {
namespace {

constexpr double kRelativeSlack = 0.01;

double millimetres_per_unit(const nifti_image& image) {
  if (image.xyz_units == NIFTI_UNITS_METER) return 1000;
  return image.xyz_units == NIFTI_UNITS_MICRON ? 0.001 : 1;
}

// Columns 0 to 2 are the steps along x, y and z, and column 3 is the origin.
Vec3d column_of(const nifti_dmat44& matrix, int i) {
  return turned_about_z({matrix.m[0][i], matrix.m[1][i], matrix.m[2][i]});
}

Placement placement_by(const nifti_dmat44& matrix, const nifti_image& image) {
  Placement placement{.origin = millimetres_per_unit(image) * column_of(matrix, 3)};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d step = column_of(matrix, axis);
    if (std::isnormal(length(step))) placement.axes.at(axis) = 1 / length(step) * step;
  }
  return placement;
}

bool forms_agree_in(int column, const nifti_image& image) {
  const Vec3d difference = column_of(image.sto_xyz, column) - column_of(image.qto_xyz, column);
  return length(difference) <= kRelativeSlack * std::abs(image.pixdim[1]);
}

// ITK takes an sform in the scanner's coordinates, or else the qform. A qform cannot hold a shear,
// so a sheared sform with the same origin also wins.
bool takes_sform(const nifti_image& image) {
  if (image.sform_code <= 0) return false;
  if (image.qform_code <= 0 || image.sform_code == NIFTI_XFORM_SCANNER_ANAT) return true;
  return placement_by(image.sto_xyz, image).is_sheared() && forms_agree_in(3, image);
}

// A pixdim of all 1 is a placeholder, and with a shear it may be the distance between planes.
void take_spacing_from_sform(const nifti_image& image, NiftiGeometry& geometry) {
  const bool pixdim_yields =
      geometry.placement.is_sheared() || std::ranges::count(geometry.spacing, 1.0) == 3;
  for (int axis = 0; axis < std::min<std::int64_t>(image.ndim, 3); ++axis) {
    const double step = length(column_of(image.sto_xyz, axis));
    double& pixdim = geometry.spacing.at(axis);
    if (!std::isnormal(step) || std::abs(step - pixdim) <= 1e-4 * step) continue;
    const bool disagrees = std::isnormal(pixdim) && std::abs(step - pixdim) > kRelativeSlack * step;
    if (disagrees && !pixdim_yields && image.dim[axis + 1] > 1) {
      throw bad_input(
          "its sform and its pixdim give different sizes of voxel; save it with one affine");
    }
    pixdim = step;
  }
}

// The qform and the sform may map to different spaces, such as the scanner's and a template's. If
// they name the same space, they must at least agree on the voxel's size.
void compare_with_sform(const nifti_image& image, NiftiGeometry& geometry) {
  const auto agrees = [&](int column) { return forms_agree_in(column, image); };
  if (std::ranges::all_of(std::array{0, 1, 2, 3}, agrees)) return;
  const auto volume_by = [](const nifti_dmat44& matrix) {
    return dot(column_of(matrix, 0), cross(column_of(matrix, 1), column_of(matrix, 2)));
  };
  const double ratio = volume_by(image.sto_xyz) / volume_by(image.qto_xyz);
  const bool same_space = image.sform_code == image.qform_code;
  if (ratio < 0 || (same_space && std::abs(ratio - 1) > 3 * kRelativeSlack)) {
    throw bad_input(std::string("its qform and its sform disagree on ") +
                    (ratio < 0 ? "left and right" : "the voxel's size") +
                    "; save it with one affine");
  }
  geometry.warnings.emplace_back("its sform places it elsewhere; the qform is taken, as in ITK");
}

}  // namespace

NiftiGeometry nifti_geometry(const nifti_image& image) {
  NiftiGeometry geometry;
  for (int axis = 0; axis < 3; ++axis) geometry.spacing.at(axis) = std::abs(image.pixdim[axis + 1]);
  if (takes_sform(image)) {
    geometry.placement = placement_by(image.sto_xyz, image);
    take_spacing_from_sform(image, geometry);
  } else if (image.qform_code > 0) {
    geometry.placement = placement_by(image.qto_xyz, image);
    if (image.sform_code > 0) compare_with_sform(image, geometry);
  }
  for (double& step : geometry.spacing) step *= millimetres_per_unit(image);
  return geometry;
}

}  // namespace triptych
