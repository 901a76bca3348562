// What SART solves for. A ray's whole integral is put into the voxels that it crosses, so those
// must take in all of the object that the ray meets, however little of it was asked for.
#pragma once

#include <functional>
#include <span>

#include "algorithms/ct/padding.hpp"
#include "algorithms/ct/scan_settings.hpp"
#include "backends/support/strips.hpp"

namespace triptych::sart {

class Domain {
 public:
  using SliceReader = std::function<void(std::int64_t first_slice, ArrayView<float> slices)>;

  // Just what was asked for.
  explicit Domain(const ct::Geometry& asked);
  // Where the object in the scan goes on beyond that: with a margin, and with only those rows of
  // the detector that see the volume.
  Domain(const ct::Geometry& asked, std::span<const float> scan);

  [[nodiscard]] bool has_margin() const { return geometry.grid.size != asked_size_; }
  // The views as `geometry` has them. If they are padded, they are made in `room`.
  [[nodiscard]] Strips views_of(ArrayView<const float> scan, std::vector<float>& scratch) const;
  // Fills `slices` of the volume that was asked for from those that `read` gives.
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
