// The geometry and the filter of an FDK reconstruction.
#pragma once

#include <vector>

#include "algorithms/ct/padding.hpp"

namespace triptych::fdk {

enum class Filter : std::uint8_t { ram_lak, shepp_logan, hann };
enum class Interpolation : std::uint8_t { linear, nearest };

struct Options {
  ct::Grid grid;
  Extent detector;
  ct::Orbit orbit;
  std::vector<double> degrees;  // of each view, in any order
  Filter filter = Filter::ram_lak;
  Interpolation interpolation = Interpolation::linear;
  // If set, these replace the orbit's ideal views. They may deviate from those only slightly.
  std::vector<ct::View> calibrated_views;
  // For an object that is wider or taller than the detector, as found by ct/scan/shadow.hpp.
  ct::Cylinder beyond_sides;
  double overhang_rows = 0;
  bool is_scan_in_file = false;  // The plan then leaves host memory to read its batches into.

  [[nodiscard]] std::int64_t view_count() const { return std::ssize(degrees); }

  [[nodiscard]] ct::View view(std::int64_t index) const;
  [[nodiscard]] ct::Scan scan() const;

  // Whether the axis is at least a pixel, and 1 % of the detector's width, from its centre.
  [[nodiscard]] bool is_shifted() const;
  // Whether the detector reaches over twice as far to one side of the axis as to the other.
  [[nodiscard]] bool is_half_fan() const;

  // A shifted detector is padded until it is symmetric about the axis, because the ramp filter
  // spreads a row beyond its end, and the voxels out there need that. A row that cuts the object
  // off is continued, because a step at its end would brighten the whole slice.
  [[nodiscard]] ct::Padding padding() const;
  [[nodiscard]] std::vector<float> falloff() const;
};

}  // namespace triptych::fdk
