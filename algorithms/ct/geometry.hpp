// The geometry of a scan, in ASTRA's axes. Lengths are millimetres and angles degrees.
#pragma once

#include <span>
#include <vector>

#include "backends/array.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::ct {

// A volume [z][y][x], centred on the origin.
struct Grid {
  Extent size;
  Vec3d voxel_mm{1, 1, 1};

  [[nodiscard]] Vec3d sides() const {
    return Vec3<std::int64_t>{size.x, size.y, size.z}.as<double>();
  }
  // The centre of the voxel with this linear index.
  [[nodiscard]] Vec3d centre_mm(std::int64_t index) const;
  // From the origin to the outer faces.
  [[nodiscard]] Vec3d half_mm() const { return 0.5 * sides() * voxel_mm; }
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

enum class Beam : std::uint8_t { cone, parallel };

struct View {
  Vec3d source;  // For a parallel beam, only its direction from the origin counts.
  Vec3d centre;  // of the detector
  Vec3d u;       // from one column to the next
  Vec3d v;       // from one row to the next
  Beam beam = Beam::cone;

  // The ray to the point at this offset from the detector's centre, in pixels. A parallel ray
  // extends past that point in both directions, beyond any volume.
  [[nodiscard]] Segment ray(double columns, double rows) const;
  // (column · t, row · t, t), where the ray through the point meets the detector at that column and
  // row from its outer corner, and the point lies a fraction t of the way there. This is affine. In
  // a parallel beam, t is 1.
  [[nodiscard]] Vec3d project(Vec3d point_mm, const Extent& detector) const;
  // As project(), but returns (column, row, t).
  [[nodiscard]] Vec3d spot(Vec3d point_mm, const Extent& detector) const;
};

// The offset of a column's or row's centre from the detector's centre, in pixels.
inline double from_centre(std::int64_t index, std::int64_t count) {
  return static_cast<double>(2 * index - (count - 1)) / 2;
}

// How far a ray passes from the z axis. The sign is that of u on an orbit.
double distance_from_axis(const Segment& ray);
// The ray's z where it passes closest to the z axis.
double height_at_axis(const Segment& ray);

// The least and greatest row, from the detector's edge, in which any view sees a box. Infinite if
// part of the box is behind a source.
Interval rows_reached(std::span<const View> views, const Extent& detector, Vec3d half_mm,
                      Vec3d centre_mm = {});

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
  Beam beam = Beam::cone;  // A parallel one needs no distances.

  [[nodiscard]] View view_at(double degrees) const;
};

Layout layout_of(const Grid& grid);
Layout layout_of(const Scan& scan);

// The angle of the view's source on an orbit, from −180 to 180.
double degrees_of(const View& view);
std::vector<double> degrees_of(const Scan& scan);

// Up to `max_count` indices below `count`, each in the middle of an equal interval.
std::vector<std::int64_t> evenly_spread(std::int64_t count, std::int64_t max_count);

// The orbit that comes nearest to passing through a view.
Orbit orbit_through(const View& view);
// Whether all the scan's views lie on the orbit, to a fiftieth of a pixel.
bool lies_on(const Scan& scan, const Orbit& orbit);

// Whether a rotation by 180° about z maps each view of the first half to its counterpart in the
// second half, to within 10⁻⁵ voxels.
bool has_opposite_halves(const Scan& scan, const Grid& grid);

// The part of `ray` inside the grid's outer faces.
Interval clip(const Segment& ray, const Grid& grid);

}  // namespace triptych::ct
