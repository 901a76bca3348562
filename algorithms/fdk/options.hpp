// What an FDK reconstruction is of, and how it is filtered.
#pragma once

#include <vector>

#include "algorithms/ct/shadow.hpp"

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
  // In place of the orbit's own views at those angles: ones that stray a little from them.
  std::vector<ct::View> calibrated_views;
  // For an object that is wider or taller than the detector, as ct/shadow.hpp finds them.
  ct::Cylinder beyond_sides;
  double overhang_rows = 0;

  [[nodiscard]] std::int64_t view_count() const { return std::ssize(degrees); }

  [[nodiscard]] ct::View view(std::int64_t index) const {
    return calibrated_views.empty() ? orbit.view_at(degrees[index]) : calibrated_views[index];
  }

  [[nodiscard]] ct::Scan scan() const {
    ct::Scan scan{.detector = detector};
    for (std::int64_t index = 0; index < view_count(); ++index) scan.views.push_back(view(index));
    return scan;
  }
};

}  // namespace triptych::fdk
