// K-space on the host.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "algorithms/grappa/sampling.hpp"

namespace triptych::grappa {

// One slice of [coil][ky][kx][re, im], by lines and points.
struct Kspace {
  std::span<const float> parts;
  Extent size;
  Axis axis;

  [[nodiscard]] std::int64_t lines() const { return axis == Axis::y ? size.y : size.x; }
  [[nodiscard]] std::int64_t points() const { return axis == Axis::y ? size.x : size.y; }
  [[nodiscard]] std::int64_t index(std::int64_t coil, std::int64_t line, std::int64_t point) const {
    return coil * size.x * size.y +
           (axis == Axis::y ? line * size.x + point : point * size.x + line);
  }
  // Returns 0 past the edge.
  std::complex<double> operator()(std::int64_t coil, std::int64_t line, std::int64_t point) const {
    if (line < 0 || line >= lines() || point < 0 || point >= points()) return 0;
    return {parts[2 * index(coil, line, point)], parts[2 * index(coil, line, point) + 1]};
  }

  // The sum of squares of each line, over all coils.
  [[nodiscard]] std::vector<double> line_powers() const {
    std::vector<double> powers(lines());
    for (std::int64_t coil = 0; coil < size.z; ++coil) {
      for (std::int64_t line = 0; line < lines(); ++line) {
        for (std::int64_t point = 0; point < points(); ++point)
          powers[line] += std::norm((*this)(coil, line, point));
      }
    }
    return powers;
  }
};

}  // namespace triptych::grappa
