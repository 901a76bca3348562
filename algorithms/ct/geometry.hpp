// Cone-beam geometry in ASTRA's axes. Lengths are millimetres and angles degrees.
#pragma once

#include <vector>

#include "backends/array.hpp"
#include "backends/vec3.hpp"

namespace triptych::ct {

// A volume [z][y][x], centred on the origin.
struct Grid {
  Extent size;
  Vec3d voxel_mm{1, 1, 1};

  [[nodiscard]] Vec3d sides() const {
    return Vec3<std::int64_t>{size.x, size.y, size.z}.as<double>();
  }
  // Of the voxel with this index in the volume.
  [[nodiscard]] Vec3d centre_mm(std::int64_t index) const;
  // From the origin to the outer faces.
  [[nodiscard]] Vec3d half_mm() const { return 0.5 * sides() * voxel_mm; }
};

struct View {
  Vec3d source;
  Vec3d centre;  // of the detector
  Vec3d u;       // from one column to the next
  Vec3d v;       // from one row to the next

  // (column · t, row · t, t), where the ray through the point meets the detector at that column and
  // row from its outer corner, and the point lies a share t of the way there. This is affine.
  [[nodiscard]] Vec3d project(Vec3d point_mm, const Extent& detector) const;
};

// The points start + t · (end − start), for 0 ≤ t ≤ 1.
struct Segment {
  Vec3d start;
  Vec3d end;

  [[nodiscard]] Vec3d at(double t) const { return start + t * (end - start); }
  [[nodiscard]] double length_mm() const { return length(end - start); }
};

// A range of t along a segment.
struct Interval {
  double from = 0;
  double to = 0;

  [[nodiscard]] double span() const { return to > from ? to - from : 0; }
};

// Projections [view][row][column].
struct Scan {
  Extent detector;
  std::vector<View> views;

  [[nodiscard]] std::int64_t ray_count() const {
    return checked_product(detector.count(), std::ssize(views));
  }
  // From the source to the centre of the pixel with this index in the projections.
  [[nodiscard]] Segment ray(std::int64_t index) const;
};

// A source and a flat detector that turn about the z axis.
struct Orbit {
  double sod = 0;  // source to axis
  double sdd = 0;  // source to detector
  double pixel_u = 0;
  double pixel_v = 0;
  double offset_u = 0;
  double offset_v = 0;

  [[nodiscard]] View view_at(double degrees) const;
};

Layout layout_of(const Grid& grid);
Layout layout_of(const Scan& scan);

// The angle at which an orbit's source is where this view's is, from −180 to 180.
double degrees_of(const View& view);

// The orbit that all the scan's views lie on, to a fiftieth of a pixel. Throws `bad_input`, naming
// the first view that is off it.
Orbit fit_orbit(const Scan& scan);

// Whether half a turn about the z axis takes each view of the first half to its like in the second,
// to within a 100,000th of a voxel.
bool has_opposite_halves(const Scan& scan, const Grid& grid);

// The part of `ray` inside the grid's outer faces.
Interval clip(const Segment& ray, const Grid& grid);

}  // namespace triptych::ct
