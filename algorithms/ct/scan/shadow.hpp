// How far the object reaches, judged from its shadow on the detector.
#pragma once

#include <string>

#include "algorithms/ct/geometry.hpp"
#include "algorithms/ct/scan/scan_values.hpp"
#include "backends/array_view.hpp"

namespace triptych::ct {

// A uniform cylinder about the axis, which stands for the part of an object that is beside the
// detector. A ray that passes at a distance x from the axis has the line integral p, where
// p² = 4 · density² · (radius² − x²).
struct Cylinder {
  double radius_mm = 0;
  double density = 0;

  bool operator==(const Cylinder&) const = default;
};

// A sentence about the cylinder, for Problem::findings().
std::string describe(const Cylinder& beyond_sides);

struct Shadow {
  double radius_mm = 0;       // the visible object's radius about the axis
  double half_height_mm = 0;  // the visible object's half height about z = 0
  bool leaves_top_or_bottom = false;
  Cylinder beyond_sides;            // of radius 0 if the shadow ends on the detector
  std::vector<Segment> outer_rays;  // that graze the object's sides, in some of the views
};

Shadow find_shadow(const Scan& scan, const ScanValues& values);

// Whether the lines just beyond a detector's edge, at this distance from the axis, go unmeasured.
// In a whole turn, those beyond the near edge of a shifted detector are seen from the other side.
bool is_outer_edge(const Scan& scan, double distance_mm);

// Near a cone's top and bottom, voxels project off the detector when they are close to the source,
// and would come out too faint. Returns by how many rows, which is how far to repeat the edge row
// for an object that continues there. It is 0 unless the sources lie in one plane.
double overhang_of(const Scan& scan);

// How far from the axis the rays of a detector's first and last columns pass, in one row.
struct EdgeDistances {
  double first_mm = 0;
  double last_mm = 0;

  EdgeDistances(const View& view, const Extent& detector, double rows_from_centre = 0);

  // Negative if the axis is not on the detector.
  [[nodiscard]] double near_mm() const;
  [[nodiscard]] double far_mm() const;
  [[nodiscard]] bool is_lopsided() const { return near_mm() < 0.9 * far_mm(); }
};

}  // namespace triptych::ct
