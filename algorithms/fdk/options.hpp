// What an FDK reconstruction is of, and how it is filtered.
#pragma once

#include <vector>

#include "algorithms/ct/geometry.hpp"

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

  [[nodiscard]] std::int64_t view_count() const { return std::ssize(degrees); }

  [[nodiscard]] ct::Scan scan() const {
    ct::Scan scan{.detector = detector};
    for (const double angle : degrees) scan.views.push_back(orbit.view_at(angle));
    return scan;
  }
};

}  // namespace triptych::fdk
