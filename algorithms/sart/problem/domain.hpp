// The volume that SART solves for. A ray's whole integral is distributed over the voxels that it
// crosses, so the volume must cover all of the object along the ray, even if the user asked for
// less.
#pragma once

#include <functional>
#include <span>

#include "algorithms/ct/padding.hpp"
#include "algorithms/ct/scan_settings.hpp"

namespace triptych::sart {

class Domain {
 public:
  using SliceReader = std::function<void(std::int64_t first_slice, ArrayView<float> slices)>;

  // Exactly the requested volume.
  explicit Domain(const ct::Geometry& asked);
  // If the scanned object extends beyond the requested volume, adds a margin, and keeps only the
  // detector rows that see the volume.
  Domain(const ct::Geometry& asked, const ct::ScanValues& scan);

  [[nodiscard]] bool has_margin() const { return geometry.grid.size != asked_size_; }
  // Some whole views of the scan, as `geometry` has them.
  [[nodiscard]] ct::ViewSource views_of(ArrayView<const float> scan) const;
  // Likewise for a scan in a file.
  [[nodiscard]] Sequence views_in_file(const ct::ScanValues& scan) const;
  [[nodiscard]] double root_mean_square(const ct::ScanValues& scan) const;
  // Fills `slices` of the requested volume by cropping the solved slices that `read` gives.
  void crop(std::int64_t first_slice, ArrayView<float> slices, const SliceReader& read) const;

  ct::Geometry geometry;
  ct::Cylinder beyond_sides;
  double overhang_rows = 0;

 private:
  void keep_rows_that_see_volume();
  void continue_rows();
  void grow_to(Vec3d half_mm);

  Extent asked_size_;
  Extent whole_detector_;
  std::int64_t first_row_ = 0;
  ct::Padding padding_;
  std::vector<float> falloff_;
};

}  // namespace triptych::sart
